#include "judge/early_exit.hpp"

#include <charconv>
#include <optional>
#include <string>

#include "base/strings.hpp"
#include "toolchain/code.hpp"

namespace warpbook::judge {
namespace {

// CUDA_CHECK prints "FILE:LINE: CALL failed: REASON (NAME)".
std::optional<report::Finding> failed_cuda_check(const toolchain::Source& source, std::string_view line) {
    constexpr std::string_view failed = " failed: ";
    constexpr std::size_t longest_reason = 200;
    const std::size_t at = line.rfind(failed);
    if (at == nowhere || !contains(line.substr(at), "(cudaError")) return std::nullopt;

    const std::string_view reason = line.substr(at + failed.size(), longest_reason);
    report::Finding finding{.cause = "crash/cuda-check-failed",
                            .title = "CUDA_CHECK stopped the program",
                            .where = {source.name},
                            .message = std::string("CUDA reported: ").append(reason).append(".")};
    for (const std::string& file : {source.name + ':', source.compiled_as() + ':'}) {
        if (line.starts_with(file))
            std::from_chars(line.data() + file.size(), line.data() + line.size(), finding.where.line);
    }
    if (contains(reason, "cudaErrorLaunchOutOfResources")) {
        finding.cause = "launch-config/too-many-registers";
        finding.title = "The launch was refused";
        finding.message +=
            "\nA block's threads together need more registers than the GPU has for a block. Use smaller "
            "blocks, or put __launch_bounds__(THREADS) before the kernel's name, so that the compiler makes "
            "it fit.";
    }
    return finding;
}

}  // namespace

report::Finding early_exit(const toolchain::Source& source, int exit_code, std::string_view output) {
    if (exit_code == 1) {
        for (const std::string_view line : split(output, '\n')) {
            if (auto finding = failed_cuda_check(source, line)) return *finding;
        }
    }
    report::Position where{source.name};
    for (const char* name : {"exit", "_Exit", "_exit", "quick_exit"}) {
        if (const auto call = toolchain::find_function(source, name); call && where.line == 0)
            where.line = call->line;
    }
    return {.cause = "crash/early-exit",
            .title = "The answer ended the program",
            .where = where,
            .message = "The program exited with code " + std::to_string(exit_code) +
                       " before the check was finished. Your function must return to its caller."};
}

}  // namespace warpbook::judge
