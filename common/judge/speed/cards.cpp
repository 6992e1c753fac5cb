#include "judge/speed/cards.hpp"

#include <algorithm>
#include <cctype>

#include "base/encoding.hpp"
#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/strings.hpp"
#include "toolchain/compiler.hpp"
#include "toolchain/execution.hpp"

namespace warpbook::judge {

report::CardConstants card_named(const std::string& name) {
    constexpr std::uintmax_t most_bytes = 64 << 10;
    std::string lower = name;
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    if (const auto text = report::built_in_card(lower)) return report::read_card_constants(*text);
    std::error_code unknown;
    if (!fs::is_regular_file(name, unknown))
        throw Error("There is no card \"" + name +
                    "\". Name h100, h200, or a file that `warpbook calibrate` wrote.");
    try {
        if (fs::file_size(name) > most_bytes) throw Error("It is larger than 64 KiB.");
        const std::optional<Decoded> decoded = decode_text(read_required_file(name));
        if (!decoded) throw Error("It is not text.");
        return report::read_card_constants(decoded->text);
    } catch (const Error& error) {
        throw Error(name + " is no card file. " + error.what());
    }
}

report::CardConstants calibrate(const toolchain::Toolchain& toolchain, const toolchain::Gpu& gpu) {
    const fs::path file = installation().source_root / "common/judge/speed/calibration/calibrate.cu";
    const toolchain::Object object = toolchain::compile(
        toolchain, toolchain::read_source(file, file),
        {.purpose = toolchain::Purpose::yardstick, .cards = gpu.architectures, .nvcc_flags = {"-std=c++20"}});
    const toolchain::Executable executable =
        toolchain::link(toolchain, {.runtime = toolchain::Runtime::gpu, .objects = {object.path}});
    const Descriptor turn = lock_file(toolchain.gpu_lock);
    const Outcome outcome =
        toolchain::execute(toolchain, executable,
                           {.folder = executable.folder.path(), .limits = {.wall_seconds = 600}})
            .outcome;
    const std::string advice = " Try again while nothing else uses the GPU.";
    if (outcome.exit_code != 0)
        throw Error("The GPU could not be measured. " +
                    std::string(trimmed(outcome.output.text.substr(0, 400))) + advice);
    try {
        return report::read_card_constants(outcome.output.text);
    } catch (const Error& error) {
        throw Error(std::string("A measurement makes no sense. ") + error.what() + advice);
    }
}

}  // namespace warpbook::judge
