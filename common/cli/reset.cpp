#include "base/errors.hpp"
#include "book/starter.hpp"
#include "cli/commands.hpp"
#include "cli/workbook.hpp"

namespace warpbook::cli {
namespace {

std::string starter_of(const Workbook& workbook, const Exercise& exercise) {
    if (const std::optional<std::string> starter = book::find_starter(exercise)) return *starter;
    throw Error("The starter of " + exercise.id() + " is neither in git's history nor in " +
                shown(workbook.state_folder()) + ". Nothing was changed. Take " + shown(exercise.file()) +
                " from a fresh copy of Warpbook.");
}

// Under the first number that is free, so that no copy ever replaces another.
fs::path keep_copy(const Workbook& workbook, const Exercise& exercise) {
    const std::optional<std::string> bytes = read_file(exercise.file());
    if (!bytes)
        throw Error("Cannot read " + shown(exercise.file()) + " to keep a copy of it, so it was not reset.");
    const Descriptor lock = lock_file(workbook.state_folder() / "lock");
    for (int number = 1;; ++number) {
        fs::path copy = workbook.state_folder() / "replaced" / exercise.chapter /
                        (exercise.name + "-" + std::to_string(number) + ".cu");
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
    std::vector<std::pair<const Exercise*, std::string>> starters;
    for (const Exercise* exercise : workbook.book().find_all(exercises)) {
        if (workbook.state_of(*exercise) == ExerciseState::untouched) {
            say(shown(exercise->file()) + " is the untouched starter already.");
        } else {
            starters.emplace_back(exercise, starter_of(workbook, *exercise));
        }
    }
    for (const auto& [exercise, starter] : starters) {
        const std::string kept =
            fs::exists(exercise->file())
                ? " Your version is kept in " + shown(keep_copy(workbook, *exercise)) + "."
                : "";
        write_file(exercise->file(), starter);
        workbook.set_hints_seen(*exercise, 0);
        say(shown(exercise->file()) + " is the starter again." + kept);
    }
    return 0;
}

}  // namespace warpbook::cli
