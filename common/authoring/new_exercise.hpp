// Writes a small working exercise for an author to start from.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/files.hpp"

namespace warpbook::authoring {

struct ExerciseWish {
    std::string id{};  // CHAPTER/NAME
    bool is_program = false;
    bool has_hidden_cases = false;
};

struct NewExercise {
    std::string id{};
    std::vector<std::pair<fs::path, std::string>> files{};  // Each with what it holds.
};

// A chapter's shared files are added to, and no file is replaced. Throws Error.
NewExercise write_exercise(const fs::path& root, const ExerciseWish& wish);

}  // namespace warpbook::authoring
