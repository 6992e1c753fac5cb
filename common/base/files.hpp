// Files, folders and locks. Failures throw Error, with the path and the cause.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace warpbook {

namespace fs = std::filesystem;

// Nothing if the file cannot be read; errno then says why.
std::optional<std::string> read_file(const fs::path& path);

// The same, for a file that must be there.
std::string read_required_file(const fs::path& path);

// Readers see the old content or the new, never a part, and so does whoever comes after a power cut: new
// content is on the disk before it replaces older. Missing folders are made.
void write_file(const fs::path& path, std::string_view content);

// Returns once a file and its name are on the disk; for a folder, all that has been written under it.
void flush_to_disk(const fs::path& path);

bool is_header(const fs::path& file);

// Normal, and without a slash at its end.
fs::path tidied(const fs::path& path);

// Both must be absolute and normal. A folder lies in itself.
bool lies_in(const fs::path& path, const fs::path& folder);

// Sixteen hexadecimal digits (FNV-1a). Fingerprints and progress files hold these, so it cannot change.
std::string digest_of(std::string_view bytes);

// Size and time of last change; empty for a missing file.
std::string stamp_of(const fs::path& path);

// The path as a user would type it: relative if it lies under the current folder.
std::string shown(const fs::path& path);

class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    int number() const { return number_; }
    bool is_open() const { return number_ >= 0; }

private:
    int number_;
};

// Waits until no other thread or process holds the lock of this name, and holds it until the result dies.
[[nodiscard]] Descriptor lock_file(const fs::path& path);

// A new private folder, removed with its content at the end of the scope.
class ScratchFolder {
public:
    explicit ScratchFolder(const fs::path& parent = fs::temp_directory_path());
    ScratchFolder(ScratchFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
    ScratchFolder& operator=(ScratchFolder&&) = delete;
    ~ScratchFolder();

    const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

}  // namespace warpbook
