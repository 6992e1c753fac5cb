#include "grader/outputs/bundle.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <memory>
#include <set>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "base/words.hpp"
#include "book/copy.hpp"
#include "grader/outputs/assets.hpp"
#include "grader/outputs/folder.hpp"
#include "grader/scoring/score.hpp"

namespace warpbook::grader {
namespace {

constexpr const char* bundle_name = "gradescope.zip";

class Zip {
public:
    explicit Zip(const fs::path& file) {
        std::error_code shows_when_opening;
        fs::create_directories(file.parent_path(), shows_when_opening);
        check(archive_write_set_format_zip(archive_.get()));
        check(archive_write_open_filename(archive_.get(), file.c_str()));
    }

    void add(const std::string& name, std::string_view content, bool executable = false) {
        constexpr std::time_t always =
            946'728'000;  // The year 2000, so that no file is newer than its build.
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                                  archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_mode(entry.get(), AE_IFREG | (executable ? 0755 : 0644));
        archive_entry_set_size(entry.get(), std::ssize(content));
        archive_entry_set_mtime(entry.get(), always, 0);
        check(archive_write_header(archive_.get(), entry.get()));
        check(archive_write_data(archive_.get(), content.data(), content.size()));
    }

    void close() { check(archive_write_close(archive_.get())); }

private:
    void check(la_ssize_t status) const {
        if (status >= 0) return;
        const char* cause = archive_error_string(archive_.get());
        throw Error(
            fmt::format("Cannot write {}: {}.", bundle_name, cause != nullptr ? cause : "libarchive failed"));
    }

    std::unique_ptr<archive, decltype(&archive_write_free)> archive_{archive_write_new(), archive_write_free};
};

void add_folder(Zip& zip, const fs::path& folder) {
    std::set<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) files.insert(entry);
    }
    for (const fs::path& file : files) {
        zip.add(file.lexically_relative(folder.parent_path()), read_required_file(file),
                (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none);
    }
}

}  // namespace

std::string write_gradescope_bundle(const fs::path& folder, const book::Book& book, const Rubric& rubric) {
    if (rubric.needs_gpu())
        throw Error(shown(rubric.file) +
                    " has points for speed, but an autograder has no GPU. Leave out [speed].");
    if (rubric.late && rubric.late->due) check_lateness(rubric, Platform::gradescope);

    OutputFolder out(folder, "bundle", {bundle_name});
    book::copy_book(book, out.scratch("warpbook"), {.with_solutions = false});
    Zip zip(out.staged(bundle_name));
    zip.add("setup.sh", assets::setup, true);
    zip.add("run_autograder", assets::run_autograder, true);
    zip.add("rubric.toml", rubric.file.empty() ? "# A point for each exercise.\n" : rubric.text);
    zip.add("exercises.txt", joined(rubric.exercises(), "\n") + "\n");
    add_folder(zip, out.scratch("warpbook"));
    zip.close();
    const std::string moved = out.publish();

    return fmt::format(
        "Wrote {}, for {} and without the solutions.\n"
        "Upload it as the autograder of a programming assignment. Set the autograder's points to {}, "
        "and give its container at least 2 GB of memory.\n{}",
        shown(folder / bundle_name), counted(std::ssize(rubric.items), "exercise"),
        spelled(rubric.max_score()), moved.empty() ? "" : moved + "\n");
}

}  // namespace warpbook::grader
