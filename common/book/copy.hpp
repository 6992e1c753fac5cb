// A fresh working copy of a book, or of some of its exercises, with the tool's source.
#pragma once

#include "book/book.hpp"

namespace warpbook::book {

struct CopyOptions {
    bool with_solutions = true;       // Without, it is a handout: only what a student needs.
    bool is_for_autograder = false;   // A handout that has the hidden cases too.
    std::vector<std::string> only{};  // Exercises and chapters; all if empty.
};

// Makes `to`, which must be absent or an empty folder, whole or not at all. Each exercise is its starter
// there, even if it has been solved in the book. Links to what stays behind become plain text. Throws Error.
void copy_book(const Book& book, const fs::path& to, const CopyOptions& options);

}  // namespace warpbook::book
