#include "formats/zip_writer.hpp"

#include <archive.h>
#include <archive_entry.h>

#include "base/errors.hpp"
#include "formats/utf8_locale.hpp"

namespace warpbook::formats {

ZipWriter::ZipWriter(const fs::path& file)
    : name_(file.filename()), archive_(archive_write_new(), archive_write_free) {
    const Utf8Locale locale;
    std::error_code shows_when_opening;
    fs::create_directories(file.parent_path(), shows_when_opening);
    check(archive_write_set_format_zip(archive_.get()));
    check(archive_write_set_options(archive_.get(), "hdrcharset=UTF-8"));
    check(archive_write_open_filename(archive_.get(), file.c_str()));
}

void ZipWriter::add(const std::string& name, std::string_view content, bool executable) {
    constexpr std::time_t year_2000 = 946'728'000;  // So that no file is newer than its build.
    const Utf8Locale locale;
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                              archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (executable ? 0755 : 0644));
    archive_entry_set_size(entry.get(), std::ssize(content));
    archive_entry_set_mtime(entry.get(), year_2000, 0);
    check(archive_write_header(archive_.get(), entry.get()));
    check(archive_write_data(archive_.get(), content.data(), content.size()));
}

void ZipWriter::close() {
    check(archive_write_close(archive_.get()));
}

void ZipWriter::check(std::int64_t status) const {
    if (status >= 0) return;
    const char* cause = archive_error_string(archive_.get());
    throw Error("Cannot write " + name_ + ": " + (cause != nullptr ? cause : "libarchive failed") + ".");
}

}  // namespace warpbook::formats
