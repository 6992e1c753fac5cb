// Reads a file that the instructor names on the command line.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "formats/sheet.hpp"

namespace warpbook::grader {

// Throws Error, which calls the file by its `role`, if it is unreadable, empty or too large.
std::string read_user_file(const std::filesystem::path& file, std::string_view role, int largest_mebibytes);

// A sheet that several parts read. It may be a pipe, so it is read once, when it is first needed.
class UserSheet {
public:
    UserSheet(std::filesystem::path path = {}) : path_(std::move(path)) {}

    const std::filesystem::path& path() const { return path_; }
    bool empty() const { return path_.empty(); }

    // Throws Error, which calls the file by its `role`.
    formats::Sheet read(std::string_view role) const;

private:
    std::filesystem::path path_;
    std::shared_ptr<std::string> bytes_ = std::make_shared<std::string>();
};

}  // namespace warpbook::grader
