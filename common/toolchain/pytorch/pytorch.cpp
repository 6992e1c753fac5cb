#include "toolchain/pytorch/pytorch.hpp"

#include <algorithm>
#include <mutex>

#include "base/installation.hpp"
#include "base/strings.hpp"
#include "simulator/interface/settings.hpp"
#include "toolchain/code.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/host_compiler.hpp"

namespace warpbook::toolchain {
namespace {

fs::path pytorch_support() {
    return installation().headers() / "pytorch";
}

std::optional<PyTorch> pytorch_of(const fs::path& python) {
    const Outcome outcome = run_process({.arguments = {python, "-B", pytorch_support() / "locate.py"}});
    const std::vector<std::string_view> lines = split(outcome.output.text, '\n');
    if (outcome.exit_code != 0 || lines.size() < 6) return std::nullopt;
    return PyTorch{lines[5], lines[0], std::string(lines[1]), !lines[2].empty(), {lines[3], lines[4]}};
}

// A user's inline functions are instrumented, and must not take the place of PyTorch's own copies.
constexpr const char* only_entry_points = "{ global: warpbook_*; local: *; };\n";

Arguments start_of_python(const PyTorch& pytorch, const Linkage& linkage) {
    // Settings go through env, so that they hold for Python and not for whatever confines it.
    Arguments command{"/usr/bin/env"};
    if (!linkage.check.empty())
        append(command, {"OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", "USER=warpbook"});
    if (linkage.runtime == Runtime::simulator)
        append(command, {"CUDA_VISIBLE_DEVICES=", std::string(simulator::settings::interpreter) + "=1"});
    append(command, {pytorch.python, "-B", pytorch_support() / "host.py"});
    return command;
}

}  // namespace

std::vector<fs::path> PyTorch::header_folders() const {
    // conda-forge keeps them with the environment's other headers.
    const fs::path top =
        fs::exists(folder / "include/ATen") ? folder / "include" : prefixes.front() / "include";
    return {top, top / "torch/csrc/api/include"};
}

std::optional<PyTorch> find_pytorch(Runtime runtime) {
    static std::mutex mutex;
    static std::optional<PyTorch> known[2];
    const std::lock_guard lock(mutex);
    std::optional<PyTorch>& found = known[runtime == Runtime::gpu ? 1 : 0];
    for (const fs::path& python :
         programs_named("python3", {installation().environment("pytorch") / "bin"})) {
        if (found) break;
        found = pytorch_of(python);
        if (found && runtime == Runtime::gpu && !found->has_cuda) found.reset();
    }
    return found;
}

std::string pytorch_advice() {
    if (!installation().is_installed) return "Run `make pytorch`.";
    return "Install PyTorch 2.7 or newer for a python3 that is on PATH.";
}

bool defines_operators(const Source& source) {
    return contains(source.text, "TORCH_LIBRARY") && contains(code_of(source.text), "TORCH_LIBRARY");
}

PyTorch required_pytorch(Runtime runtime) {
    if (std::optional<PyTorch> pytorch = find_pytorch(runtime)) return *pytorch;
    throw Error(std::string(runtime == Runtime::gpu
                                ? "On a GPU, operators need a CUDA build of PyTorch, and none was found. "
                                : "Operators need PyTorch, which was not found. ") +
                pytorch_advice());
}

Arguments pytorch_flags(Runtime runtime) {
    Arguments flags{"-fPIC"};
    if (runtime == Runtime::simulator)
        append(flags, {"-isystem", pytorch_support() / "include", "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"});
    for (const fs::path& folder : required_pytorch(runtime).header_folders())
        append(flags, {"-isystem", folder});
    return flags;
}

fs::path compile_shim(const std::stop_token& stop) {
    Arguments flags = tool_header_flags();
    append(flags, pytorch_flags(Runtime::simulator));
    try {
        return compile_host_file(pytorch_support() / "shim.cpp", flags, stop);
    } catch (const HostCompileError& error) {
        throw Error("Warpbook's shim does not compile with PyTorch " +
                    required_pytorch(Runtime::simulator).version + ". g++ says:\n" + error.what());
    }
}

std::vector<fs::path> pytorch_support_files() {
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(pytorch_support())) {
        if (entry.is_regular_file()) files.push_back(entry);
    }
    std::ranges::sort(files);
    return files;
}

Arguments link_operators(const LinkTools& link_tools, const Linkage& linkage, Symbols symbols) {
    const bool is_simulated = linkage.runtime == Runtime::simulator;
    const PyTorch pytorch = required_pytorch(linkage.runtime);
    const fs::path library = link_tools.folder / "operators.so";
    write_file(link_tools.folder / "exports.map", only_entry_points);
    Arguments arguments{compilers().host_compiler,
                        "-shared",
                        "-o",
                        library,
                        "-pthread",
                        "-Wl,--no-as-needed,--no-undefined,--version-script=exports.map"};
    // Before the simulator, whose `new` would keep track of blocks that only the C library sees freed.
    arguments.emplace_back("-lstdc++");
    if (is_simulated) arguments.push_back(compile_shim(link_tools.stop));
    arguments.insert(arguments.end(), linkage.objects.begin(), linkage.objects.end());
    append(arguments, check_arguments(linkage.check, symbols));
    append(arguments, linkage.flags);
    // conda's PyTorch needs conda's C++ library, and this is the first to load one.
    if (is_conda_environment(pytorch.prefixes.back()))
        append(arguments, search_at_run_time(pytorch.prefixes.back() / "lib"));
    if (is_simulated) append(arguments, wrap_flags(wrapped_functions()));
    append(arguments, runtime_arguments(link_tools, linkage.runtime, symbols));
    append(arguments, search_at_run_time(pytorch.folder / "lib"));
    Arguments libraries{"libc10.so", "libtorch_cpu.so"};
    if (!is_simulated) append(libraries, {"libc10_cuda.so", "libtorch_cuda.so"});
    for (const std::string& name : libraries) arguments.push_back(pytorch.folder / "lib" / name);
    link_tools.run_linker(arguments);

    Arguments command = start_of_python(pytorch, linkage);
    append(command, {is_simulated ? "sim" : "gpu", library, linkage.check.empty() ? "run" : "check"});
    command.insert(command.end(), linkage.python_files.begin(), linkage.python_files.end());
    return command;
}

}  // namespace warpbook::toolchain
