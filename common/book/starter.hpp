// An exercise's starter, whatever has been done to its file since.
#pragma once

#include <optional>
#include <string>

#include "book/book.hpp"

namespace warpbook::book {

// One of an exercise's files, as it is handed out.
struct StarterFile {
    fs::path path{};
    std::string fingerprint{};
    fs::path copy{};  // Where the book keeps it from when it first saw it untouched.

    bool matches(std::string_view bytes) const;

    // From the file itself, that copy, or git's history: whichever has the fingerprint.
    std::optional<std::string> find() const;
};

// NAME.cu comes first.
std::vector<StarterFile> starter_files(const Exercise& exercise);

// Makes the copies that are missing, of the files that are still untouched.
void keep_starter(const Exercise& exercise);

// Writes those that can be found in `folder`, and returns whether that is all of them.
bool write_starter(const Exercise& exercise, const fs::path& folder);

}  // namespace warpbook::book
