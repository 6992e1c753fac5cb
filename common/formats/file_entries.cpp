#include "formats/file_entries.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <map>
#include <memory>
#include <regex>
#include <set>

#include "base/encoding.hpp"
#include "base/interrupt.hpp"
#include "base/strings.hpp"
#include "base/unicode.hpp"
#include "formats/utf8_locale.hpp"

namespace warpbook::formats {
namespace {

constexpr std::size_t block_bytes = 65536;
constexpr std::size_t longest_name = 500;
constexpr std::size_t deepest_path = 64;

// Old zip files spell names in the code page of whoever made them, and do not say which. One name is too
// short to tell it by, so those of an archive are decoded together.
class NameDecoder {
public:
    void learn(const std::set<std::string>& names) {
        const Decoded all = decode_text(joined({names.begin(), names.end()}, "/")).value_or(Decoded{});
        const std::vector<std::string_view> decoded = split(all.text, '/');
        auto name = names.begin();
        for (std::size_t index = 0; index < decoded.size() && decoded.size() == names.size(); ++index)
            known_[*name++] = {std::string(decoded[index]), all.encoding};
    }

    void append_to(FileEntry& entry, std::string_view path) const {
        for (const std::string_view part : split(path, '/')) {
            const std::string bytes(part.substr(0, longest_name));
            const auto known = known_.find(bytes);
            const Decoded decoded =
                known != known_.end() ? known->second : decode_text(bytes).value_or(Decoded{"?"});
            if (!decoded.encoding.empty()) entry.name_encoding = decoded.encoding;
            // Backslashes come second, since one may be half of a GBK character.
            for (const std::string_view name : split(decoded.text, '\\')) {
                if (!name.empty() && name != "." && name != "..") entry.path.emplace_back(name);
            }
        }
    }

private:
    std::map<std::string, Decoded> known_;
};

void read_from_disk(const fs::path& path, const FileEntry::Sink& sink) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, block_bytes> block;
    for (ssize_t count = 1; count != 0;) {
        count = file.is_open() ? ::read(file.number(), block.data(), block.size()) : -1;
        if (count < 0) throw Unreadable("cannot be read (" + std::generic_category().message(errno) + ")");
        sink({block.data(), static_cast<std::size_t>(count)});
    }
}

void walk_below(const fs::path& folder, const Names& above, const fs::path& except,
                const EntryVisitor& visit) {
    std::error_code error;
    std::vector<fs::path> paths(fs::directory_iterator(folder, error), {});
    if (error && above.empty()) throw Unreadable("cannot be read (" + error.message() + ")");
    if (error) visit({.type = FileEntry::Type::unreadable, .path = above});
    std::ranges::sort(paths);

    for (const fs::path& path : paths) {
        throw_if_interrupted();
        FileEntry entry{.path = above};
        NameDecoder().append_to(entry, path.filename().native());
        if (entry.path.size() == above.size()) continue;

        const fs::file_status status =
            above.empty() ? fs::status(path, error) : fs::symlink_status(path, error);
        if (std::error_code ignored; above.empty()) entry.is_behind_link = fs::is_symlink(path, ignored);
        if (error) {
            entry.type = FileEntry::Type::unreadable;
        } else if (fs::is_directory(status)) {
            if (fs::equivalent(path, except, error)) continue;
            entry.type = FileEntry::Type::folder;
        } else if (fs::is_regular_file(status)) {
            entry.size = static_cast<std::int64_t>(fs::file_size(path, error));
            entry.read = [&](const FileEntry::Sink& sink) { read_from_disk(path, sink); };
        } else {
            entry.type = FileEntry::Type::link;
        }
        if (visit(entry) && entry.type == FileEntry::Type::folder && entry.path.size() < deepest_path) {
            walk_below(path, entry.path, except, visit);
        }
    }
}

[[noreturn]] void refuse(archive* reader) {
    const char* cause = archive_error_string(reader);
    const std::string words(trimmed(cause != nullptr ? cause : "no cause is given"));
    if (contains(words, "ncrypt") || contains(words, "assphrase")) {
        throw Unreadable("is protected by a password");
    }
    throw Unreadable("is damaged (" + words + ")");
}

void read_from_archive(archive* reader, const FileEntry::Sink& sink) {
    std::array<char, block_bytes> block;
    for (la_ssize_t count = 1; count != 0;) {
        throw_if_interrupted();
        count = archive_read_data(reader, block.data(), block.size());
        if (count < 0) refuse(reader);
        sink({block.data(), static_cast<std::size_t>(count)});
    }
}

FileEntry::Type type_of(archive_entry* header) {
    if (archive_entry_hardlink(header) != nullptr) return FileEntry::Type::link;
    if (archive_entry_filetype(header) == AE_IFDIR) return FileEntry::Type::folder;
    return archive_entry_filetype(header) == AE_IFREG ? FileEntry::Type::file : FileEntry::Type::link;
}

using Archive = std::unique_ptr<archive, int (*)(archive*)>;

Archive open_archive(const fs::path& path) {
    Archive owner(archive_read_new(), archive_read_free);
    archive* reader = owner.get();
    // A zip is read by its index alone: read from the front, one that was cut short can look complete.
    for (const auto support : {archive_read_support_format_zip_seekable, archive_read_support_format_tar,
                               archive_read_support_format_7zip, archive_read_support_format_rar,
                               archive_read_support_format_rar5, archive_read_support_format_raw,
                               archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                               archive_read_support_filter_xz, archive_read_support_filter_zstd}) {
        support(reader);
    }
    if (std::error_code error; fs::file_size(path, error) == 0) throw Unreadable("is empty");
    if (archive_read_open_filename(reader, path.c_str(), block_bytes) < ARCHIVE_WARN) refuse(reader);
    return owner;
}

// Those that are not UTF-8, or as many as will tell their encoding. Only a zip can list them without
// unpacking.
std::set<std::string> legacy_names_in(const fs::path& zip) {
    constexpr std::size_t most = 20'000;
    const Archive reader = open_archive(zip);
    std::set<std::string> names;
    archive_entry* header = nullptr;
    while (names.size() < most) {
        throw_if_interrupted();
        const int status = archive_read_next_header(reader.get(), &header);
        if (status == ARCHIVE_EOF || status < ARCHIVE_WARN) break;
        const char* path = archive_entry_pathname(header);
        for (const std::string_view name : split(path != nullptr ? path : "", '/')) {
            if (!is_utf8(name)) names.emplace(name.substr(0, longest_name));
        }
    }
    return names;
}

}  // namespace

void walk_folder(const fs::path& folder, const fs::path& except, const EntryVisitor& visit) {
    walk_below(folder, {}, except, visit);
}

void walk_file(const fs::path& file, const std::string& name, const EntryVisitor& visit) {
    visit({.path = {name}, .read = [&](const FileEntry::Sink& sink) { read_from_disk(file, sink); }});
}

void walk_archive(const fs::path& path, const std::string& name, const EntryVisitor& visit) {
    const Utf8Locale locale;
    const Archive owner = open_archive(path);
    archive* reader = owner.get();
    NameDecoder names;
    bool has_learnt = false;

    for (;;) {
        throw_if_interrupted();
        archive_entry* header = nullptr;
        const int status = archive_read_next_header(reader, &header);
        if (status == ARCHIVE_EOF) return;
        if (status < ARCHIVE_WARN) refuse(reader);

        const int format = archive_format(reader) & ARCHIVE_FORMAT_BASE_MASK;
        const char* spelled = archive_entry_pathname(header);
        if (spelled == nullptr) spelled = "unnamed";
        if (format == ARCHIVE_FORMAT_ZIP && !is_utf8(spelled) && !std::exchange(has_learnt, true))
            names.learn(legacy_names_in(path));
        FileEntry entry{.type = type_of(header),
                        .size = std::max<std::int64_t>(archive_entry_size(header), 0),
                        .is_unpacked_anyway = format != ARCHIVE_FORMAT_ZIP,
                        .read = [reader](const FileEntry::Sink& sink) { read_from_archive(reader, sink); }};
        names.append_to(entry, spelled);
        if (format == ARCHIVE_FORMAT_RAW) {
            if (archive_filter_count(reader) < 2) throw Unreadable("is cut short, or is not an archive");
            entry.path = {archive_stem(name).value_or(name)};
            visit(entry);
            return;
        }
        if (!entry.path.empty()) visit(entry);
    }
}

std::optional<std::string> archive_stem(const std::string& name) {
    static const std::regex pattern(
        R"((.+?)(\.tar([- ]\(?\d+\)?)?)?\.(zip|7z|rar|tar|tgz|tbz2?|txz|gz|bz2|xz|zst))", std::regex::icase);
    std::smatch parts;
    return std::regex_match(name, parts, pattern) ? std::optional(parts.str(1)) : std::nullopt;
}

}  // namespace warpbook::formats
