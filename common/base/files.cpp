#include "base/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cinttypes>
#include <cstdio>

#include "base/errors.hpp"
#include "base/interrupt.hpp"

namespace warpbook {
namespace {

[[noreturn]] void fail(const std::string& action, const fs::path& path, int cause = errno) {
    throw Error("Cannot " + action + " " + shown(path) + ": " + std::generic_category().message(cause) + ".");
}

void make_folder(const fs::path& folder) {
    std::error_code error;
    if (!folder.empty()) fs::create_directories(folder, error);
    if (error) fail("make the folder", folder, error.value());
}

bool write_all(const Descriptor& file, std::string_view content) {
    while (!content.empty()) {
        const ssize_t written = ::write(file.number(), content.data(), content.size());
        if (written < 0) return false;
        content.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
}

// Some file systems cannot flush, and say EINVAL.
bool flush(const Descriptor& file) {
    return ::fsync(file.number()) == 0 || errno == EINVAL;
}

}  // namespace

Descriptor::~Descriptor() {
    const int cause = errno;
    if (is_open()) ::close(number_);
    errno = cause;
}

std::optional<std::string> read_file(const fs::path& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!file.is_open()) return std::nullopt;
    std::string content;
    std::array<char, 65536> buffer{};
    for (;;) {
        const ssize_t count = ::read(file.number(), buffer.data(), buffer.size());
        if (count < 0) return std::nullopt;
        if (count == 0) return content;
        content.append(buffer.data(), static_cast<std::size_t>(count));
    }
}

std::string read_required_file(const fs::path& path) {
    if (std::optional<std::string> content = read_file(path)) return std::move(*content);
    throw Error("Cannot read " + shown(path) + ".");
}

void write_file(const fs::path& path, std::string_view content) {
    // A link, a pipe or a device such as /dev/stdout is written through, never replaced.
    struct stat status {};
    const bool replaces = ::lstat(path.c_str(), &status) == 0;
    if (replaces && !S_ISREG(status.st_mode)) {
        const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
        if (!file.is_open() || !write_all(file, content)) fail("write", path);
        return;
    }

    make_folder(path.parent_path());
    const fs::path partial = path.string() + "." + std::to_string(::gettid()) + ".partial";
    const Descriptor file(::open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!file.is_open() || !write_all(file, content) || (replaces && !flush(file)) ||
        ::rename(partial.c_str(), path.c_str()) != 0) {
        const int cause = errno;
        ::unlink(partial.c_str());
        fail("write", path, cause);
    }
}

void flush_to_disk(const fs::path& path) {
    const auto open = [](const fs::path& name) {
        return Descriptor(::open(name.c_str(), O_RDONLY | O_CLOEXEC));
    };
    const bool flushed = fs::is_directory(path)
                             ? ::syncfs(open(path).number()) == 0
                             : flush(open(path)) && flush(open(fs::absolute(path).parent_path()));
    if (!flushed) fail("write", path);
}

bool is_header(const fs::path& file) {
    return file.extension() == ".hpp" || file.extension() == ".cuh" || file.extension() == ".h";
}

fs::path tidied(const fs::path& path) {
    return (path / "").lexically_normal().parent_path();
}

bool lies_in(const fs::path& path, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

std::string digest_of(std::string_view bytes) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    std::array<char, 17> digits{};
    std::snprintf(digits.data(), digits.size(), "%016" PRIx64, hash);
    return digits.data();
}

std::string stamp_of(const fs::path& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) return "";
    return std::to_string(status.st_size) + "@" + std::to_string(status.st_mtim.tv_sec) + "." +
           std::to_string(status.st_mtim.tv_nsec);
}

std::string shown(const fs::path& path) {
    std::error_code error;
    const fs::path normal = path.lexically_normal();
    const fs::path relative = normal.lexically_relative(fs::current_path(error));
    return relative.empty() || *relative.begin() == ".." ? normal : relative;
}

Descriptor lock_file(const fs::path& path) {
    make_folder(path.parent_path());
    Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!file.is_open()) fail("open", path);
    // On a file system without locks, going on unlocked is better than refusing to work.
    while (::flock(file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) pause_for(10);
    return file;
}

ScratchFolder::ScratchFolder(const fs::path& parent) {
    make_folder(parent);
    std::string pattern = fs::absolute(parent) / "warpbook-XXXXXX";
    if (::mkdtemp(pattern.data()) == nullptr) fail("make a folder in", parent);
    path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    if (!path_.empty()) fs::remove_all(path_, ignored);
}

}  // namespace warpbook
