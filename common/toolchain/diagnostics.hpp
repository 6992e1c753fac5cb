// What nvcc, ptxas and the host compiler print, reduced to messages with the user's lines.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/record/result.hpp"
#include "toolchain/source.hpp"

namespace warpbook::toolchain {

struct Diagnostic {
    bool is_error = false;
    report::Position where{};
    std::string text{};

    bool operator==(const Diagnostic&) const = default;
};

// In order, and each once: nvcc repeats itself for the host and the device.
std::vector<Diagnostic> parse_diagnostics(std::string_view log);

// The first errors as one finding, or nothing if there is no error.
std::optional<report::Finding> compile_error_in(const std::vector<Diagnostic>& diagnostics,
                                                const Source& source);

// For a run that went wrong with nothing better to blame: puts a variable that nvcc saw used before it was
// set in front of the findings. Every other warning becomes a remark.
void add_warnings(report::Result& result, const std::vector<Diagnostic>& warnings, bool unexplained_failure);

}  // namespace warpbook::toolchain
