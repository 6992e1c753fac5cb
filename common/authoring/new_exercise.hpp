// Writes a small working exercise for an author to start from.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/files.hpp"

namespace warpbook::authoring {

struct NewExercise {
    std::string id{};
    std::vector<std::pair<fs::path, std::string>> files{};  // Each with what it holds.
};

// `id` is CHAPTER/NAME. A chapter's shared files are added to, and no file is replaced. Throws Error.
NewExercise write_exercise(const fs::path& root, const std::string& id);

}  // namespace warpbook::authoring
