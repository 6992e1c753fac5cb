// The book together with how far its learner has come.
#pragma once

#include <string>

#include "book/book.hpp"
#include "cli/progress.hpp"

namespace warpbook::cli {

using book::Exercise;

enum class ExerciseState { untouched, in_progress, done };

// The book that the learner works in. Throws Error if that would be the installed one.
fs::path working_copy();

class Workbook {
public:
    // Also keeps a copy of each starter that is still untouched, for `reset`.
    explicit Workbook(const fs::path& root = working_copy());

    const book::Book& book() const { return book_; }

    // Done means that the file holds the very text that last passed.
    ExerciseState state_of(const Exercise& exercise) const;

    // Whether it is done, but passed an older check, or under older headers.
    bool awaits_recheck(const Exercise& exercise) const;

    // The first that is not done, searching on from `after` and then from the start; null if all are done.
    const Exercise* next_unfinished(const Exercise* after = nullptr) const;

    // "9 of 83 done"
    std::string tally() const;

    // Returns why it could not be stored, or nothing.
    std::string record(const Exercise& exercise, const std::string& fingerprint, bool passed);

    int hints_seen(const Exercise& exercise) const;
    void set_hints_seen(const Exercise& exercise, int count);

    fs::path state_folder() const { return book_.root / ".warpbook"; }

private:
    book::Book book_;
    Progress progress_;
};

// How to type this command with these arguments, from the current folder, in backquotes.
std::string command_line(const std::string& arguments);

// Where to begin an exercise: "read LESSON, then edit FILE".
std::string how_to_start(const Exercise& exercise);

inline constexpr const char* all_done =
    "Every exercise is done. Well done! `warpbook run` checks your own programs too.";

// The same for a subcommand that is also a goal of `make`, which is how a checkout's user types it.
std::string goal_line(const std::string& subcommand);

}  // namespace warpbook::cli
