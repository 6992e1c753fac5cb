#include "report/document/mistakes.hpp"

#include "base/strings.hpp"

namespace warpbook::report {

std::span<const MistakeSection> mistake_sections() {
    using enum Kind;
    static constexpr MistakeSection sections[] = {
        {out_of_bounds, "leading dimension", "wrong-row-length"},
        {out_of_bounds, "multiplied by sizeof", "elements-for-bytes"},
        {out_of_bounds, "", "out-of-bounds"},
        {misaligned, "", "misaligned-address"},
        {race, "", "race"},
        {barrier, "", "barrier-in-a-branch"},
        {warp_mask, "", "warp-mask"},
        {uninitialized, "sizeof", "elements-for-bytes"},
        {uninitialized, "padding", "wrong-row-length"},
        {uninitialized, "", "uninitialised-memory"},
        {host_pointer, "pointer mode", "library-errors"},
        {host_pointer, "", "host-pointer-in-a-kernel"},
        {device_pointer, "another GPU", "another-gpu"},
        {device_pointer, "pointer mode", "library-errors"},
        {device_pointer, "", "device-pointer-on-the-host"},
        {use_after_free, "", "use-after-free"},
        {leak, "", "leak"},
        {launch_config, "", "refused-launch"},
        {api_misuse, "another GPU", "another-gpu"},
        {api_misuse, "cublas", "library-errors"},
        {api_misuse, "cusparse", "library-errors"},
        {api_misuse, "cufft", "library-errors"},
        {api_misuse, "captur", "runtime-errors"},
        {api_misuse, "went unnoticed", "runtime-errors"},
        {api_misuse, "", "refused-call"},
        {stream_order, "", "missing-wait"},
        {assertion, "", "failed-assertion"},
        {timeout, "", "endless-loop"},
        {crash, "crashed", "crash"},
        {crash, "Stack overflow", "crash"},
        {compile_error, "__host__", "compile-errors"},
        {compile_error, "__global__", "compile-errors"},
        {compile_error, "device code", "compile-errors"},
        {compile_error, "be configured", "compile-errors"},
        {compile_error, "variable length array", "compile-errors"},
        {compile_error, "too much shared data", "compile-errors"},
        {compile_error, "overloaded function \"atomic", "compile-errors"},
        {compile_error, "is incompatible with parameter", "compile-errors"},
        {compile_error, "Unresolved extern function", "linker-errors"},
        {compile_error, "Used, but never defined", "linker-errors"},
        {compile_error, "Defined twice", "linker-errors"},
        {compile_error, "no main function", "linker-errors"},
        {wrong_result, "Too few bytes", "elements-for-bytes"},
        {wrong_result, "Too few threads", "too-few-threads"},
        {wrong_result, "Only the first block", "too-few-threads"},
        {wrong_result, "leading dimension", "wrong-row-length"},
        {wrong_result, "pitch", "wrong-row-length"},
        {wrong_result, "NaN", "rounding-and-nan"},
        {rule, "not coalesced", "slow-memory-access"},
        {rule, "Local memory is used", "slow-memory-access"},
        {rule, "read too often", "slow-memory-access"},
        {rule, "Bank conflicts", "slow-memory-access"},
        {rule, "not shared among threads", "threads-that-take-turns"},
        {rule, "Too many atomics", "threads-that-take-turns"},
        {rule, "Warps diverge", "threads-that-take-turns"},
        {rule, "Too much was copied", "an-idle-gpu"},
        {rule, "Too many launches", "an-idle-gpu"},
        {rule, "The host waits", "an-idle-gpu"},
        {rule, "pageable", "an-idle-gpu"},
        {rule, "not finished on return", "missing-wait"},
    };
    return sections;
}

std::optional<std::string_view> mistake_anchor(const Finding& finding) {
    for (const auto& [kind, words, anchor] : mistake_sections()) {
        if (kind == finding.kind() && (contains(finding.title, words) || contains(finding.message, words)))
            return anchor;
    }
    return std::nullopt;
}

}  // namespace warpbook::report
