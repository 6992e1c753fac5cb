// What `check` and `watch` share: judging exercises, recording the outcome and printing the verdicts.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cli/commands.hpp"
#include "cli/workbook.hpp"
#include "judge/judge.hpp"
#include "report/document/document.hpp"

namespace warpbook::cli {

// A file to judge as the answer to an exercise.
struct AnswerFile {
    const Exercise* exercise = nullptr;
    fs::path file{};
    bool is_starter = false;  // Among solutions.
};

class Checker {
public:
    // With a workbook the entries are its learner's answers, and their progress is recorded.
    Checker(const CheckOptions& options, Workbook* workbook);

    using Listener = std::function<void(std::size_t index, const report::Result& result)>;

    // Prints each verdict in order, as soon as it is known. The listener hears of each at once, in any order.
    std::vector<report::Result> check(const std::vector<AnswerFile>& entries, const Listener& listener = {});

    const toolchain::Gpu& gpu() const { return judge_.gpu(); }

    // Prints what the learner should do about this result.
    void advise(const Exercise& exercise, const report::Result& result) const;

private:
    void write(report::Document& document, const Exercise& exercise, judge::Judgement& judgement,
               bool one_of_many);
    std::string advice_for(const Exercise& exercise, const report::Result& result) const;

    CheckOptions options_;
    Workbook* workbook_;
    judge::Judge judge_;
};

// Prints the exercise's next hint, or all of them once they have been seen.
void show_next_hint(Workbook& workbook, const Exercise& exercise);

}  // namespace warpbook::cli
