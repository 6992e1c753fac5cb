// The text of an answer, which is one file or a program's several.
#pragma once

#include "book/book.hpp"
#include "toolchain/source.hpp"

namespace warpbook::judge {

// `file` comes first, and is called `name`. Throws toolchain::Mistake.
std::vector<toolchain::Source> read_answer(const book::Exercise& exercise, const fs::path& file,
                                           const std::string& name);

// In the form of Exercise::fingerprint.
std::string fingerprint_of(const std::vector<toolchain::Source>& sources);

// Of the files in the exercise's chapter; nothing if one cannot be read.
std::optional<std::string> present_fingerprint(const book::Exercise& exercise);

}  // namespace warpbook::judge
