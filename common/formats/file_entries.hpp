// The entries of a folder or an archive, one at a time. Nothing is unpacked, so no name in an archive ever
// becomes a path on this machine.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"

namespace warpbook::formats {

// In UTF-8, and without "", "." or "..".
using Names = std::vector<std::string>;

// Says why, to follow a name: "is protected by a password".
struct Unreadable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct FileEntry {
    enum class Type { file, folder, link, unreadable };
    using Sink = std::function<void(std::string_view bytes)>;

    Type type = Type::file;
    Names path{};                     // Never empty.
    std::string name_encoding{};      // What the path was read as, if that is not UTF-8.
    std::int64_t size = 0;            // As the archive claims.
    bool is_unpacked_anyway = false;  // Passing over it costs as much as reading it, as in a .tar.gz.
    bool is_behind_link = false;
    std::function<void(const Sink&)> read{};  // Once at most. Throws Unreadable.
};

// Returns whether a folder's content is wanted. An archive offers it regardless.
using EntryVisitor = std::function<bool(const FileEntry&)>;

// In the order of the names. Follows only the links that lie directly in the folder, and leaves out `except`.
void walk_folder(const fs::path& folder, const fs::path& except, const EntryVisitor& visit);

// Offers just this file, under `name`.
void walk_file(const fs::path& file, const std::string& name, const EntryVisitor& visit);

// `name` says what a file that is merely compressed is called. Throws Unreadable.
void walk_archive(const fs::path& archive, const std::string& name, const EntryVisitor& visit);

// "work" for "work.zip" and for Canvas's "work.tar-1.gz". Nothing if the name is not an archive's.
std::optional<std::string> archive_stem(const std::string& name);

}  // namespace warpbook::formats
