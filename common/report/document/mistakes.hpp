// Which section of docs/mistakes.md tells more about a finding.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "report/record/cause.hpp"

namespace warpbook::report {

struct MistakeSection {
    std::string_view causes;  // How their ids start.
    std::string_view anchor;
};

// In the order in which they are tried.
std::span<const MistakeSection> mistake_sections();

// Nothing where the page has no more to say than the verdict: a wrong formula, a missing semicolon.
std::optional<std::string_view> mistake_anchor(const Cause& cause);

}  // namespace warpbook::report
