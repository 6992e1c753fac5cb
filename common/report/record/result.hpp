// The result record: all that is known about one judged file. Text, page and JSON are made from it alone.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/record/channel.hpp"

namespace warpbook::report {

enum class Status { passed, failed, not_started, not_judged };

// The public spelling, as in JSON: "not-started".
std::string_view name_of(Status status);

// The text of a line that a finding or a remark points at.
struct Excerpt {
    Position where{};
    std::string text{};
};

// One TEST_CASE of a check, judged by itself.
struct CaseVerdict {
    std::string title{};
    bool is_hidden = false;
    Status status = Status::not_judged;
    bool compares = false;        // It passed by comparing a result, and not only by keeping the rules.
    Cause cause = "crash/other";  // Of a failure.
    std::string input{};          // With which it failed.
};

// Times that no GPU has measured. They decide nothing.
struct Estimates {
    enum class Version { answer, starter, solution, tuned_solution };
    struct Row {
        Version version = Version::answer;
        Timing timing{};
        std::optional<double> share{};  // Of the ceiling.
    };

    std::string card{};
    std::string ceiling{};  // "a copy on the device"
    std::vector<Row> rows{};
};

struct Result {
    Status status = Status::not_judged;
    std::string exercise{};  // Empty for a program with its own `main`.
    std::string file{};
    std::vector<Finding> findings{};  // The root cause comes first.
    std::optional<NotJudged> not_judged{};
    std::vector<Remark> remarks{};
    std::vector<Excerpt> excerpts{};
    std::vector<Timing> timings{};
    std::vector<Counter> counters{};
    std::vector<Picture> pictures{};  // To show after a pass.
    std::optional<Estimates> estimates{};
    std::optional<Profile> profile{};
    std::optional<Diagram> diagram{};  // These two only where a page was asked for.
    std::string source{};              // The text that was judged.
    Output output{};
    std::optional<double> speed_target{};  // The solution's, as a share of the yardstick.
    std::optional<int> exit_code{};        // A program's own; 128 + N after signal N.
    std::optional<std::string>
        hidden_case{};                 // The title of the one that the findings or `not_judged` come from.
    std::vector<CaseVerdict> cases{};  // Of an answer that failed, if they were asked for.
};

// What a student may see: of a hidden case, its title and the kind of mistake.
Result for_student(Result result);

// Of a program with its own `main`, from its findings and its exit code.
Status status_of_program(const Result& result);

// The exit code of `check` and `run`.
int exit_code_for(Status status);

// The yardstick that was timed on the same workload as `timing`, if any.
const Timing* yardstick_for(const Timing& timing, const std::vector<Timing>& timings);

// Speed over the yardstick's: in FLOP/s or GB/s where both have them, else by time.
std::optional<double> share_of(const Timing& timing, const std::vector<Timing>& timings);

// The kernel timing that stands for an exercise: the first that has a yardstick, else the first.
const Timing* headline_of(const std::vector<Timing>& timings);

std::string check_json(const std::vector<Result>& results);
std::string run_json(const Result& result);

// All of a result, to be read back whole: a line of JSON about it, then a line for each of its messages.
std::string stored_text(const Result& result);

// Nothing if the text is damaged or cut short.
std::optional<Result> read_stored(std::string_view text);

}  // namespace warpbook::report
