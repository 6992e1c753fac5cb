#include "grader/intake/entries.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <memory>
#include <regex>

#include "base/encoding.hpp"
#include "base/interrupt.hpp"
#include "base/strings.hpp"

namespace warpbook::grader {
namespace {

constexpr std::size_t block_bytes = 65536;
constexpr std::size_t longest_name = 500;
constexpr std::size_t deepest_path = 64;

Names names_in(std::string_view path) {
    Names names;
    for (const std::string_view part : split(path, '/')) {
        // Backslashes come second, since one may be half of a GBK character.
        const std::string decoded = decode_name(part.substr(0, longest_name));
        for (const std::string_view name : split(decoded, '\\')) {
            if (!name.empty() && name != "." && name != "..") names.emplace_back(name);
        }
    }
    return names;
}

void read_from_disk(const fs::path& path, const Entry::Sink& sink) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, block_bytes> block;
    for (ssize_t count = 1; count != 0;) {
        count = file.is_open() ? ::read(file.number(), block.data(), block.size()) : -1;
        if (count < 0) throw Unreadable("cannot be read (" + std::generic_category().message(errno) + ")");
        sink({block.data(), static_cast<std::size_t>(count)});
    }
}

void walk_below(const fs::path& folder, const Names& above, const fs::path& except, const Visitor& visit) {
    std::error_code error;
    std::vector<fs::path> paths(fs::directory_iterator(folder, error), {});
    if (error && above.empty()) throw Unreadable("cannot be read (" + error.message() + ")");
    if (error) visit({.type = Entry::Type::unreadable, .path = above});
    std::ranges::sort(paths);

    for (const fs::path& path : paths) {
        throw_if_interrupted();
        Entry entry{.path = above};
        std::ranges::move(names_in(path.filename().native()), std::back_inserter(entry.path));
        if (entry.path.size() == above.size()) continue;

        const fs::file_status status =
            above.empty() ? fs::status(path, error) : fs::symlink_status(path, error);
        if (std::error_code ignored; above.empty()) entry.is_behind_link = fs::is_symlink(path, ignored);
        if (error) {
            entry.type = Entry::Type::unreadable;
        } else if (fs::is_directory(status)) {
            if (fs::equivalent(path, except, error)) continue;
            entry.type = Entry::Type::folder;
        } else if (fs::is_regular_file(status)) {
            entry.size = static_cast<std::int64_t>(fs::file_size(path, error));
            entry.read = [&](const Entry::Sink& sink) { read_from_disk(path, sink); };
        } else {
            entry.type = Entry::Type::link;
        }
        if (visit(entry) && entry.type == Entry::Type::folder && entry.path.size() < deepest_path) {
            walk_below(path, entry.path, except, visit);
        }
    }
}

// libarchive turns names into the locale's encoding, and drops those that do not fit.
class Utf8Locale {
public:
    Utf8Locale() {
        static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        before_ = ::uselocale(utf8);
    }
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;
    ~Utf8Locale() { ::uselocale(before_); }

private:
    locale_t before_;
};

[[noreturn]] void refuse(archive* reader) {
    const char* cause = archive_error_string(reader);
    const std::string words(trimmed(cause != nullptr ? cause : "no cause is given"));
    if (contains(words, "ncrypt") || contains(words, "assphrase")) {
        throw Unreadable("is protected by a password");
    }
    throw Unreadable("is damaged (" + decode_name(words) + ")");
}

void read_from_archive(archive* reader, const Entry::Sink& sink) {
    std::array<char, block_bytes> block;
    for (la_ssize_t count = 1; count != 0;) {
        throw_if_interrupted();
        count = archive_read_data(reader, block.data(), block.size());
        if (count < 0) refuse(reader);
        sink({block.data(), static_cast<std::size_t>(count)});
    }
}

Entry::Type type_of(archive_entry* header) {
    if (archive_entry_hardlink(header) != nullptr) return Entry::Type::link;
    if (archive_entry_filetype(header) == AE_IFDIR) return Entry::Type::folder;
    return archive_entry_filetype(header) == AE_IFREG ? Entry::Type::file : Entry::Type::link;
}

}  // namespace

void walk_folder(const fs::path& folder, const fs::path& except, const Visitor& visit) {
    walk_below(folder, {}, except, visit);
}

void walk_archive(const fs::path& path, const std::string& name, const Visitor& visit) {
    const Utf8Locale locale;
    const std::unique_ptr<archive, int (*)(archive*)> owner(archive_read_new(), archive_read_free);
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

    for (;;) {
        throw_if_interrupted();
        archive_entry* header = nullptr;
        const int status = archive_read_next_header(reader, &header);
        if (status == ARCHIVE_EOF) return;
        if (status < ARCHIVE_WARN) refuse(reader);

        const int format = archive_format(reader) & ARCHIVE_FORMAT_BASE_MASK;
        const char* spelled = archive_entry_pathname(header);
        Entry entry{.type = type_of(header),
                    .path = names_in(spelled != nullptr ? spelled : "unnamed"),
                    .size = std::max<std::int64_t>(archive_entry_size(header), 0),
                    .is_unpacked_anyway = format != ARCHIVE_FORMAT_ZIP,
                    .read = [reader](const Entry::Sink& sink) { read_from_archive(reader, sink); }};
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

}  // namespace warpbook::grader
