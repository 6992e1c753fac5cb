#include "base/errors.hpp"
#include "book/starter.hpp"
#include "cli/commands.hpp"
#include "cli/workbook.hpp"

namespace warpbook::cli {
namespace {

// One file that is to be the starter again.
struct Reset {
    const Exercise* exercise;
    fs::path file;
    std::string starter;
};

std::string starter_of(const Workbook& workbook, const Exercise& exercise, const book::StarterFile& file) {
    if (const std::optional<std::string> starter = file.find()) return *starter;
    throw Error("The starter of " + exercise.id() + " is neither in git's history nor in " +
                shown(workbook.state_folder()) + ". Nothing was changed. Take " + shown(file.path) +
                " from a fresh copy of Warpbook.");
}

// Under the first number that is free, so that no copy ever replaces another.
fs::path keep_copy(const Workbook& workbook, const Exercise& exercise, const fs::path& file) {
    const std::optional<std::string> bytes = read_file(file);
    if (!bytes) throw Error("Cannot read " + shown(file) + " to keep a copy of it, so it was not reset.");
    const Descriptor lock = lock_file(workbook.state_folder() / "lock");
    for (int number = 1;; ++number) {
        fs::path copy = workbook.state_folder() / "replaced" / exercise.chapter /
                        (file.stem().string() + "-" + std::to_string(number) + file.extension().string());
        if (fs::exists(copy)) continue;
        write_file(copy, *bytes);
        flush_to_disk(copy);
        return copy;
    }
}

}  // namespace

int reset(const Words& exercises) {
    Workbook workbook;
    if (exercises.empty()) {
        const Exercise* next = workbook.next_unfinished();
        throw Error("Name the exercise or chapter to reset, as in " +
                    command_line("reset " + (next != nullptr ? next->name : "01")) + ".");
    }
    std::vector<Reset> resets;
    for (const Exercise* exercise : workbook.book().find_all(exercises)) {
        for (const book::StarterFile& file : book::starter_files(*exercise)) {
            if (fs::is_regular_file(file.path) && file.matches(read_file(file.path).value_or(""))) {
                say(shown(file.path) + " is the untouched starter already.");
            } else {
                resets.push_back({exercise, file.path, starter_of(workbook, *exercise, file)});
            }
        }
    }
    for (const auto& [exercise, file, starter] : resets) {
        const std::string kept =
            fs::exists(file) ? " Your version is kept in " + shown(keep_copy(workbook, *exercise, file)) + "."
                             : "";
        write_file(file, starter);
        workbook.set_hints_seen(*exercise, 0);
        say(shown(file) + " is the starter again." + kept);
    }
    return 0;
}

}  // namespace warpbook::cli
