// Proves a book's exercises: solutions pass, and starters and known answers draw their verdicts.
#pragma once

#include <string>
#include <vector>

#include "book/book.hpp"

namespace warpbook::authoring {

struct BookTestOptions {
    std::vector<std::string> exercises{};  // All if empty.
    std::vector<std::string> parts{"solutions", "answers"};
    std::string match{};  // Only the tests whose names contain this.
    bool show = false;    // Every verdict, not only those that are amiss.
    bool tap = false;  // For Meson, in a copy that a learner may have worked in: edited starters are skipped.
};

std::vector<std::string> book_test_parts();

// Prints a line for each test. Returns 1 if any failed, else 2 if any could not be tried, else 0.
int test_book(const book::Book& book, const BookTestOptions& options);

}  // namespace warpbook::authoring
