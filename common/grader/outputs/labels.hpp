// How students are named in lists and in files' names.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "grader/record.hpp"

namespace warpbook::grader {

// Something that the instructor should know, and whom it is about.
struct Notice {
    std::string sentence{};
    std::vector<std::string> students{};
};

// Valid UTF-8 without controls. The joiners that Persian and Indic names need stay.
std::string one_line(std::string_view text);

// "Student A (1001)"
std::string label_of(std::string_view id, std::string_view name);

// Gives each student a name for files, such as 1001_Student_A, that Windows and macOS can tell apart too.
class FileNames {
public:
    std::string next(const Student& student);

private:
    std::set<std::string> taken_;
};

}  // namespace warpbook::grader
