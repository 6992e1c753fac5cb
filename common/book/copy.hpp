// A fresh working copy of a book, or of some of its exercises, with the tool's source.
#pragma once

#include "book/book.hpp"

namespace warpbook::book {

struct CopyOptions {
    // Without, the known answers and the grader's example and tests stay behind too.
    bool with_solutions = true;
    std::vector<std::string> only{};  // Exercises and chapters; all if empty.
};

// Makes `to`, which must be absent or an empty folder, whole or not at all. Each exercise is its starter
// there, even if it has been solved in the book. Links to what stays behind become plain text. Throws Error.
void copy_book(const Book& book, const fs::path& to, const CopyOptions& options);

}  // namespace warpbook::book
