// An exercise's starter, whatever has been done to its file since.
#pragma once

#include <optional>
#include <string>

#include "book/book.hpp"

namespace warpbook::book {

// Where a book keeps the starter from when it first saw it untouched.
fs::path starter_copy(const Exercise& exercise);

// From the file itself, that copy, or git's history: whichever has the listed fingerprint.
std::optional<std::string> find_starter(const Exercise& exercise);

}  // namespace warpbook::book
