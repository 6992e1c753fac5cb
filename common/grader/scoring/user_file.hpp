// Reads a file that the instructor names on the command line.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warpbook::grader {

// Throws Error, which calls the file by its `role`, if it is unreadable, empty or too large.
std::string read_user_file(const std::filesystem::path& file, std::string_view role, int largest_mebibytes);

}  // namespace warpbook::grader
