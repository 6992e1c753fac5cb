// The page of --html: verdicts, drawings of the runs and the sources, in one file that needs no other.
#pragma once

#include <string>
#include <vector>

#include "report/document/verdict.hpp"

namespace warpbook::report {

struct PageEntry {
    const Result& result;
    Guidance guidance{};
};

// Once the page has this many bytes, further entries get their verdicts only.
inline constexpr std::size_t page_budget = std::size_t{6} << 20;

// With no entries, it says that nothing was judged.
std::string run_page(const std::vector<PageEntry>& entries);

// Whether the text starts as such a page does.
bool is_run_page(std::string_view text);

}  // namespace warpbook::report
