#include "grader/outputs/bundle.hpp"

#include <fmt/format.h>

#include <set>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "base/words.hpp"
#include "book/copy.hpp"
#include "formats/zip_writer.hpp"
#include "grader/outputs/assets.hpp"
#include "grader/outputs/folder.hpp"
#include "grader/scoring/score.hpp"

namespace warpbook::grader {
namespace {

constexpr const char* bundle_name = "gradescope.zip";

// An estimate for half a slow core: about five times what a pass takes on one fast one.
constexpr int seconds_for_an_exercise = 30;

std::string words_on_time(const Rubric& rubric, int minutes) {
    // The self-test comes first. Partial credit adds the starter, and the cases one by one.
    const int rounds = rubric.gives_partial_credit() ? 4 : 2;
    const std::int64_t needed = (rounds * seconds_for_an_exercise * std::ssize(rubric.items) + 59) / 60;
    const std::string estimate = "A submission takes an estimated " + counted(needed, "minute");
    if (needed < minutes) return fmt::format("{}, which fits the timeout of {} minutes.", estimate, minutes);
    return fmt::format(
        "{}, which may NOT fit the timeout of {} minutes. What is left then is \"not judged\". "
        "Grade fewer exercises, or raise the timeout in Gradescope and say so with --gradescope-minutes.",
        estimate, minutes);
}

void add_folder(formats::ZipWriter& zip, const fs::path& folder) {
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

std::string write_gradescope_bundle(const fs::path& folder, const book::Book& book, const Rubric& rubric,
                                    const BundleTerms& terms) {
    if (rubric.needs_gpu())
        throw Error(shown(rubric.file) +
                    " has points for speed, but an autograder has no GPU. Leave out [speed].");
    if (rubric.late && rubric.late->due) check_lateness(rubric, Platform::gradescope);

    OutputFolder out(folder, "bundle", {bundle_name});
    book::copy_book(book, out.scratch("warpbook"),
                    {.with_solutions = false, .is_for_autograder = true, .only = rubric.exercises()});
    formats::ZipWriter zip(out.staged(bundle_name));
    zip.add("setup.sh", assets::setup, true);
    zip.add("run_autograder", assets::run_autograder, true);
    zip.add("rubric.toml", (rubric.seed.empty() ? "seed = \"" + terms.seed + "\"\n" : "") + rubric.text);
    zip.add("minutes.txt", fmt::format("{}\n", terms.minutes));
    zip.add("exercises.txt", joined(rubric.exercises(), "\n") + "\n");
    add_folder(zip, out.scratch("warpbook"));
    zip.close();
    const std::string moved = out.publish();

    return fmt::format(
        "Wrote {}, for {}. It has no solutions, but keep it from students: it has the seed and any hidden "
        "cases.\n"
        "Upload it as the autograder of a programming assignment. Set the autograder's points to {}, "
        "and give its container at least 2 GB of memory.\n{}\n{}",
        shown(folder / bundle_name), counted(std::ssize(rubric.items), "exercise"),
        spelled(rubric.max_score()), words_on_time(rubric, terms.minutes), moved.empty() ? "" : moved + "\n");
}

}  // namespace warpbook::grader
