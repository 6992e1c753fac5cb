#include "toolchain/gpu.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/installation.hpp"
#include "base/process.hpp"
#include "base/strings.hpp"
#include "toolchain/compilers.hpp"

namespace warpbook::toolchain {
namespace {

// The driver's error codes.
constexpr int out_of_memory = 2;
constexpr int stub_library = 34;
constexpr int no_device = 100;
constexpr int invalid_device = 101;
constexpr int driver_mismatch = 803;

std::string text_at(const std::string& answer, const std::string& name) {
    for (const std::string_view line : split(answer, '\n')) {
        if (line.starts_with(name + " ")) return std::string(line.substr(name.size() + 1));
    }
    return "";
}

std::int64_t number_at(const std::string& answer, const std::string& name) {
    return std::strtoll(text_at(answer, name).c_str(), nullptr, 10);
}

std::string problem_with(const Gpu& gpu, const Outcome& probe) {
    const Compilers& tools = search_for_compilers();
    if (!tools.problem.empty()) return tools.problem;
    const std::string other_toolkit =
        installation().is_installed
            ? "install a Warpbook that was built for CUDA 12."
            : "run `make clean` and `make`, which choose a toolkit that fits, or take one from conda-forge.";
    const std::int64_t error = number_at(probe.output.text, "error");
    if (probe.exit_code != 0) return "NVIDIA's driver hung or crashed when asked about it. Try `nvidia-smi`.";
    if (error == out_of_memory) return "It has no free memory. `nvidia-smi` shows which programs hold it.";
    if (error == driver_mismatch) return "NVIDIA's driver was updated while in use. Restart the machine.";
    if (error != 0) {
        return "NVIDIA's driver says \"" + text_at(probe.output.text, "error-text") + "\" (error " +
               std::to_string(error) + "). Try `nvidia-smi`.";
    }
    // Within one major version a driver runs a newer toolkit's machine code.
    if (gpu.driver_version / 1000 < tools.cuda_version / 1000) {
        return "Its driver runs CUDA up to " + version_text(gpu.driver_version) +
               ", but the toolkit is CUDA " + version_text(tools.cuda_version) + ". Update the driver, or " +
               other_toolkit;
    }
    if (gpu.architecture < nvcc_architectures().front()) {
        return "CUDA " + version_text(tools.cuda_version) + " no longer compiles for the " + gpu.name +
               " (sm_" + std::to_string(gpu.architecture) + "). To use it, " + other_toolkit;
    }
    return "";
}

}  // namespace

Gpu find_gpu() {
    const Outcome probe =
        run_process({.arguments = {installation().gpu_probe()}, .limits = {.wall_seconds = 30}});
    const std::string& answer = probe.output.text;
    if (text_at(answer, "driver").empty() && probe.exit_code == 0) {
        return {.problem = "No NVIDIA driver is installed."};
    }
    if (const auto error = number_at(answer, "error");
        error == stub_library || error == no_device || error == invalid_device) {
        return {.problem = "NVIDIA's driver sees no GPU."};
    }
    Gpu gpu{.name = text_at(answer, "name"),
            .architecture = static_cast<int>(number_at(answer, "architecture")),
            .driver_version = static_cast<int>(number_at(answer, "driver")),
            .memory_bytes = number_at(answer, "memory")};
    for (const std::string_view line : split(answer, '\n')) {
        const auto card = static_cast<int>(number_at(std::string(line), "architecture"));
        if (card > 0 && std::ranges::count(gpu.architectures, card) == 0) gpu.architectures.push_back(card);
    }
    std::ranges::sort(gpu.architectures);
    gpu.problem = problem_with(gpu, probe);
    gpu.state = gpu.problem.empty() ? Gpu::State::usable : Gpu::State::unusable;
    return gpu;
}

}  // namespace warpbook::toolchain
