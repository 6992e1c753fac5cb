#include "toolchain/cache.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "toolchain/compilers.hpp"

namespace warpbook::toolchain {
namespace {

constexpr std::uintmax_t most_bytes = std::uintmax_t{512} << 20;

// Many times as fast as digest_of. It may differ from one build to the next, which only costs a compile.
std::string checksum(std::string_view bytes) {
    return std::to_string(std::hash<std::string_view>{}(bytes));
}

// The first line of an entry's record. The compiler's log follows.
std::string checksum_of(std::string_view object, std::string_view log) {
    return checksum(object) + ' ' + checksum(log) + '\n';
}

// Whatever has the name goes first, unless it is a plain file, which others may be reading.
void put(const fs::path& path, std::string_view content) {
    std::error_code ignored;
    if (!fs::is_regular_file(fs::symlink_status(path, ignored))) fs::remove_all(path, ignored);
    write_file(path, content);
}

// The user's headers count by content. The system's, of which there are hundreds, count by size and time.
std::string state_of(const std::vector<std::string>& headers) {
    std::string state;
    for (const std::string& header : headers) {
        state += header + '\n';
        state += is_system_file(header) ? stamp_of(header) : checksum(read_file(header).value_or("missing"));
    }
    return checksum(state);
}

// Removes the files that were used longest ago, but none that a running command may still need.
void prune(const fs::path& folder) {
    std::vector<std::pair<fs::file_time_type, fs::directory_entry>> files;
    std::error_code error;
    for (const auto& file : fs::directory_iterator(folder, error))
        files.emplace_back(file.last_write_time(error), file);
    std::ranges::sort(files, [](const auto& left, const auto& right) { return left.first > right.first; });

    const auto recent = fs::file_time_type::clock::now() - std::chrono::hours(1);
    std::uintmax_t bytes = 0;
    for (const auto& [used, file] : files) {
        const std::uintmax_t size = file.file_size(error);
        if (!error) bytes += size;
        if (bytes > most_bytes && used < recent) fs::remove(file, error);
    }
}

}  // namespace

ObjectCache::ObjectCache(const fs::path& cache, std::string_view recipe)
    : folder_(cache / "objects"), key_(digest_of(recipe)) {}

fs::path ObjectCache::entry(const std::string& state, const char* extension) const {
    return folder_ / (key_ + "-" + state + extension);
}

std::optional<CachedObject> ObjectCache::find() const {
    const std::optional<std::string> list = read_file(entry("", ".headers"));
    if (!list) return std::nullopt;
    const auto lines = split(*list, '\n');
    const std::string state = state_of({lines.begin(), lines.end()});

    const std::string record = read_file(entry(state, ".log")).value_or("");
    const std::string log = record.substr(record.find('\n') + 1);
    if (record != checksum_of(read_file(entry(state, ".o")).value_or(""), log) + log) return std::nullopt;
    for (const fs::path& file : {entry("", ".headers"), entry(state, ".log"), entry(state, ".o")}) {
        std::error_code error;
        fs::last_write_time(file, fs::file_time_type::clock::now(), error);
        if (error) return std::nullopt;
    }
    return CachedObject{entry(state, ".o"), log};
}

Descriptor ObjectCache::lock() const {
    const fs::path file = entry("", ".lock");
    std::error_code ignored;
    const bool is_usable = fs::is_regular_file(file, ignored) && ::access(file.c_str(), R_OK | W_OK) == 0;
    if (!is_usable && fs::exists(fs::symlink_status(file, ignored))) fs::remove_all(file, ignored);
    return lock_file(file);
}

CachedObject ObjectCache::store(const fs::path& object, const std::string& log,
                                const std::vector<std::string>& headers, fs::file_time_type started) const {
    const std::optional<std::string> content = read_file(object);
    if (!content) throw Error("The compiler reported success, but wrote no object file.");

    std::string state = state_of(headers);
    const bool settled = std::ranges::all_of(headers, [&](const std::string& header) {
        std::error_code error;
        return fs::last_write_time(header, error) < started && !error;
    });
    if (!settled) state = checksum(*content);

    put(entry(state, ".o"), *content);
    if (settled) {
        put(entry(state, ".log"), checksum_of(*content, log) + log);
        put(entry("", ".headers"), joined(headers, "\n"));
    }
    // Listing the folder takes a while, and one time in sixteen is often enough.
    if (key_.ends_with('0')) prune(folder_);
    return {entry(state, ".o"), log};
}

std::vector<std::string> prerequisites_in(std::string_view rule) {
    std::vector<std::string> files(1);
    for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
        const std::string_view pair = rule.substr(at, 2);
        if (pair == "\\ " || pair == "\\#" || pair == "$$") {
            files.back() += rule[++at];
        } else if (pair == "\\\n" || rule[at] == ' ' || rule[at] == '\n') {
            files.emplace_back();
        } else {
            files.back() += rule[at];
        }
    }
    std::erase(files, "");
    return files;
}

}  // namespace warpbook::toolchain
