#include "grader/tests/fixtures.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"

namespace warpbook::grader::testing {

std::string packed(const Files& files, Format format) {
    std::string bytes;
    const std::unique_ptr<archive, int (*)(archive*)> owner(archive_write_new(), archive_write_free);
    archive* writer = owner.get();
    if (format == Format::zip) archive_write_set_format_zip(writer);
    if (format == Format::seven_zip) archive_write_set_format_7zip(writer);
    if (format == Format::tar_gz) {
        archive_write_set_format_gnutar(writer);
        archive_write_add_filter_gzip(writer);
    }
    archive_write_set_bytes_in_last_block(writer, 1);
    const auto keep = [](archive*, void* text, const void* block, std::size_t size) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(block), size);
        return static_cast<la_ssize_t>(size);
    };
    archive_write_open(writer, &bytes, nullptr, keep, nullptr);

    for (const auto& [path, content] : files) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                             archive_entry_free);
        const bool is_link = content.starts_with("-> ");
        archive_entry_set_pathname(entry.get(), path.c_str());
        archive_entry_set_mode(entry.get(), (is_link               ? AE_IFLNK
                                             : path.ends_with('/') ? AE_IFDIR
                                                                   : AE_IFREG) |
                                                0755);
        archive_entry_set_size(entry.get(), is_link ? 0 : std::ssize(content));
        if (is_link) archive_entry_set_symlink(entry.get(), content.substr(3).c_str());
        if (archive_write_header(writer, entry.get()) < ARCHIVE_WARN) throw Error("Cannot pack " + path);
        if (!is_link) archive_write_data(writer, content.data(), content.size());
    }
    archive_write_close(writer);
    return bytes;
}

void lay_out(const fs::path& folder, const Files& files) {
    fs::create_directories(folder);
    for (const auto& [name, content] : files) {
        const fs::path path = folder / name;
        fs::create_directories(path.parent_path());
        if (content.starts_with("-> ")) {
            fs::create_symlink(content.substr(3), path);
        } else if (!name.ends_with('/')) {
            write_file(path, content);
        }
    }
}

std::string Addition::text() const {
    return fmt::format(R"(#include <unistd.h>
#include "exercises.hpp"
{}
__global__ void add(const float* a, const float* b, float* sum, int n) {{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    {}
}}
void ragged_tail(const float* a, const float* b, float* sum, int n) {{
    if (n == 0) return;
    {}
    {}
}}
)",
                       top, kernel, before, launch);
}

std::string as_utf16(const std::string& ascii) {
    std::string bytes = "\xFF\xFE";
    for (const char letter : ascii) bytes += {letter, '\0'};
    return bytes;
}

std::map<std::string, std::vector<Verdict>> verdicts_in(const fs::path& out) {
    const auto grades = nlohmann::json::parse(read_file(out / "grades.json").value_or(""));
    std::map<std::string, std::vector<Verdict>> verdicts;
    for (const auto& student : grades.at("students")) {
        for (const auto& result : student.at("results")) {
            Verdict& verdict = verdicts[student.at("id")].emplace_back();
            verdict = {.status = result.at("status"), .json = result.dump()};
            if (result.at("findings").empty()) continue;
            verdict.kind = result.at("findings").at(0).at("kind");
            verdict.line = result.at("findings").at(0).at("line");
        }
    }
    return verdicts;
}

}  // namespace warpbook::grader::testing
