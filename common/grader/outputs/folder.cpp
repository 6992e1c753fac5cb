#include "grader/outputs/folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "base/errors.hpp"
#include "base/words.hpp"

namespace warpbook::grader {
namespace {

constexpr std::string_view list_heading = "warpbook outputs 1";

[[noreturn]] void fail(const fs::path& path, std::error_code cause) {
    throw Error(fmt::format("Cannot write {}: {}.", shown(path), cause.message()));
}

// Piece by piece, since a large class's page is larger than the grader may be.
std::string digest_of_file(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::string digest;
    for (std::string piece(std::size_t{1} << 14, '\0'); file;) {
        file.read(piece.data(), std::ssize(piece));
        digest = digest_of(digest.append(piece, 0, static_cast<std::size_t>(file.gcount())));
    }
    return digest;
}

bool is_there(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

void move_file(const fs::path& from, const fs::path& to) {
    fs::create_directories(to.parent_path());
    fs::rename(from, to);
}

}  // namespace

Stream::Stream(fs::path path) : path_(std::move(path)) {
    std::error_code error;
    fs::create_directories(path_.parent_path(), error);
    if (error) fail(path_, error);
    file_.open(path_, std::ios::binary);
    check();
}

void Stream::write(std::string_view text) {
    file_ << text;
    check();
}

void Stream::append(Stream& other) {
    other.close();
    std::ifstream from(other.path_, std::ios::binary);
    for (std::string piece(std::size_t{1} << 16, '\0'); from;) {
        from.read(piece.data(), std::ssize(piece));
        write({piece.data(), static_cast<std::size_t>(from.gcount())});
    }
    if (!from.eof()) fail(path_, {errno, std::generic_category()});
}

void Stream::close() {
    file_.close();
    check();
}

void Stream::check() const {
    if (!file_) fail(path_, {errno, std::generic_category()});
}

OutputFolder::OutputFolder(fs::path folder, const std::string& job, const std::vector<std::string>& names)
    : folder_(std::move(folder)),
      list_(folder_ / ".outputs" / (job + ".txt")),
      drafts_(folder_ / ".outputs" / job) {
    const Digests ours = read_list();
    std::error_code ignored;
    for (const std::string& name : names) {
        const fs::path path = folder_ / name;
        const auto inside = ours.lower_bound(name + "/");
        const bool is_ours =
            ours.contains(name) || (inside != ours.end() && inside->first.starts_with(name + "/"));
        const bool is_bare =
            fs::is_directory(fs::symlink_status(path, ignored)) && fs::is_empty(path, ignored);
        if (is_there(path) && !is_ours && !is_bare) {
            throw Error(
                fmt::format("{} is in the way, and Warpbook did not write it. Move it, or choose another "
                            "folder for --out.",
                            shown(path)));
        }
    }
    lock_ = lock_file(folder_ / ".outputs" / (job + ".lock"));
    fs::remove_all(drafts_, ignored);  // Left by a run that was killed.
}

OutputFolder::~OutputFolder() {
    std::error_code ignored;
    fs::remove_all(drafts_, ignored);
}

OutputFolder::Digests OutputFolder::read_list() const {
    Digests digests;
    std::ifstream file(list_);
    std::string line;
    if (!std::getline(file, line) || line != list_heading) return digests;
    while (std::getline(file, line)) {
        const std::size_t space = line.find(' ');
        const fs::path name = fs::path(line.substr(space + 1)).lexically_normal();
        if (name.is_relative() && !name.string().starts_with('.') && !name.empty())
            digests.emplace(name, line.substr(0, space));
    }
    return digests;
}

void OutputFolder::write_list(const Digests& digests) const {
    Stream list(scratch("list"));
    list.write(fmt::format("{}\n", list_heading));
    for (const auto& [name, digest] : digests) list.write(fmt::format("{} {}\n", digest, name));
    list.close();
    flush_to_disk(scratch("list"));
    fs::rename(scratch("list"), list_);
}

void OutputFolder::clear_way(const std::string& name, const Digests& ours) {
    const fs::path path = folder_ / name;
    if (!is_there(path)) return;
    if (fs::is_regular_file(fs::symlink_status(path))) {
        const auto [first, last] = ours.equal_range(name);
        const std::string digest = digest_of_file(path);
        if (std::any_of(first, last, [&](const auto& entry) { return entry.second == digest; })) {
            fs::remove(path);
            return;
        }
    }
    for (int number = 1; moved_ == 0 && (refuge_.empty() || is_there(refuge_)); ++number)
        refuge_ = folder_ / fmt::format("edited-{}", number);
    move_file(path, refuge_ / name);
    ++moved_;
}

std::string OutputFolder::publish() try {
    Digests ours = read_list();
    Digests fresh;
    for (const auto& entry : fs::recursive_directory_iterator(staged(""))) {
        if (entry.is_regular_file())
            fresh.emplace(entry.path().lexically_relative(staged("")), digest_of_file(entry));
    }
    // Were this killed half-way, the next run must know both the old files and the new as ours.
    ours.insert(fresh.begin(), fresh.end());
    flush_to_disk(drafts_);
    write_list(ours);

    for (auto entry = ours.begin(); entry != ours.end(); entry = ours.upper_bound(entry->first)) {
        const std::string& name = entry->first;
        clear_way(name, ours);
        if (fresh.contains(name)) {
            move_file(staged(name), folder_ / name);
            continue;
        }
        std::error_code not_empty;
        for (fs::path above = fs::path(name).parent_path(); !above.empty(); above = above.parent_path()) {
            if (!fs::is_directory(fs::symlink_status(folder_ / above)) ||
                !fs::remove(folder_ / above, not_empty))
                break;
        }
    }
    write_list(fresh);
    if (moved_ == 0) return "";
    return fmt::format("{} that you had changed or added moved to {}, to make way for the new ones.",
                       counted(moved_, "file"), shown(refuge_));
} catch (const fs::filesystem_error& error) {
    fail(error.path2().empty() ? error.path1() : error.path2(), error.code());
}

}  // namespace warpbook::grader
