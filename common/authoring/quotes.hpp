// The verdicts that a lesson quotes: each a code block after a line `<!-- verdict of EXERCISE: ANSWER -->`,
// where ANSWER is "starter" or the name of a known wrong answer.
#pragma once

#include <string>
#include <vector>

#include "authoring/faults.hpp"

namespace warpbook::authoring {

struct Quote {
    int line = 0;  // Of the marker.
    std::string exercise{};
    std::string answer{};
    std::vector<std::string> lines{};
};

std::vector<Quote> read_quotes(const fs::path& lesson);

// A quote may leave lines out and wrap them otherwise, but what it has must be in the verdict, in that order.
Faults quote_faults(const Quote& quote, const std::string& verdict);

// Quotes that are empty or name no known answer, and so would never be held to anything.
Faults stray_quote_faults(const book::Book& book, const book::Exercise& first_of_chapter);

}  // namespace warpbook::authoring
