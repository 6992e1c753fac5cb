// What can be seen to be wrong with the book without compiling any of it. Neither function minds what the
// learner has done to a starter.
#pragma once

#include <string>
#include <vector>

#include "book/book.hpp"

namespace warpbook::authoring {

using Faults = std::vector<std::string>;

// What an exercise's list entry and files lack.
Faults list_faults(const book::Exercise& exercise);

// Links and figures that lead nowhere, and quoted code that is not in its file.
Faults lesson_faults(const book::Book& book, const book::Exercise& first_of_chapter);

}  // namespace warpbook::authoring
