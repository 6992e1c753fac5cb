// The book's own tests, driven by the chapters' lists. It prints TAP, which Meson reads.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <span>
#include <sstream>

#include "faults.hpp"
#include "gpu_trials.hpp"
#include "known_answers.hpp"
#include "quotes.hpp"
#include "toolchain/errors.hpp"
#include "toolchain/octave.hpp"
#include "toolchain/parallel.hpp"
#include "trial.hpp"

namespace warpbook::book_tests {
namespace {

namespace fs = std::filesystem;
using toolchain::Exercise;

constexpr const char* usage =
    R"(usage: book lists|solutions|answers|quotes|gpu|sanitizer [ID [WORDS]] [--show]
  lists      lists are complete; lessons' links and quoted code are true
  solutions  solutions pass, and examples run clean
  answers    starters and known answers draw their verdicts, in the words that lessons quote
  quotes     of those, only the ones that a lesson quotes
  gpu        known answers with a wrong result are wrong on a GPU too
  sanitizer  solutions are clean under compute-sanitizer's four tools, on a GPU
  ID         a chapter or an exercise; all if left out
  WORDS      only the tests whose names contain this
  --show     print every verdict, not only those that are amiss
)";

struct Test {
    std::string name{};
    std::function<Trial()> run{};
    std::string why_skipped{};
    std::vector<Quote> quotes{};  // Of its verdict.
};

using Tests = std::vector<Test>;

void add_lists(Tests& tests, const toolchain::Book& book, const Exercise& exercise) {
    if (exercise.opens_chapter) {
        tests.push_back(
            {exercise.chapter + ": lesson", [&] { return Trial{lesson_faults(book, exercise)}; }});
    }
    tests.push_back({exercise.id() + ": list", [&] { return Trial{list_faults(exercise)}; }});
}

Test solution_test(const Exercise& exercise, const std::string& name, const fs::path& file) {
    return {exercise.id() + ": " + name, [&exercise, file] { return try_file(exercise, file, {}); }};
}

void add_solutions(Tests& tests, const toolchain::Book&, const Exercise& exercise) {
    if (exercise.opens_chapter) {
        tests.push_back({exercise.chapter + ": example", [&] { return try_example(exercise); }});
    }
    tests.push_back(solution_test(exercise, "solution", exercise.solution()));
    if (is_handout(exercise)) tests.back().why_skipped = "this copy has no solutions";
    if (fs::exists(exercise.tuned_solution())) {
        tests.push_back(solution_test(exercise, "tuned solution", exercise.tuned_solution()));
    }
}

std::vector<Quote> quotes_of(const Exercise& exercise, const std::string& answer) {
    if (std::getenv("WARPBOOK_SEED") != nullptr) return {};  // A quote shows the usual seed's values.
    std::vector<Quote> quotes = read_quotes(exercise.lesson());
    std::erase_if(quotes, [&](const Quote& quote) {
        return quote.exercise != exercise.name || quote.answer != answer;
    });
    return quotes;
}

void add_answers(Tests& tests, const toolchain::Book&, const Exercise& exercise) {
    if (is_handout(exercise)) {
        tests.push_back({.name = exercise.id(), .why_skipped = "this copy has no known answers"});
        return;
    }
    const KnownAnswers answers = read_known_answers(exercise);
    const std::string starter = toolchain::read_file(exercise.file()).value_or("");
    tests.push_back({exercise.id() + ": starter", [&exercise, starter, demand = answers.starter] {
                         return try_answer(exercise, starter, demand);
                     }});
    tests.back().quotes = quotes_of(exercise, "starter");
    if (!starter_is_untouched(exercise))
        tests.back().why_skipped = "it has been edited since its fingerprint was taken";
    for (const auto* group : {&answers.wrong, &answers.right}) {
        for (const KnownAnswer& answer : *group) {
            tests.push_back(
                {exercise.id() + (group == &answers.wrong ? ": wrong, " : ": right, ") + answer.name,
                 [&exercise, answer] { return try_answer(exercise, answer.source, answer.demand); }});
            tests.back().quotes = quotes_of(exercise, answer.name);
        }
    }
}

void add_wrong_results(Tests& tests, const toolchain::Book&, const Exercise& exercise) {
    for (const KnownAnswer& answer : read_known_answers(exercise).wrong) {
        if (answer.demand.finding != "wrong-result" || answer.demand.simulator_only) continue;
        tests.push_back({exercise.id() + ": wrong on the GPU, " + answer.name,
                         [&exercise, answer] { return try_wrong_answer_on_gpu(exercise, answer.source); }});
    }
}

void add_sanitized(Tests& tests, const toolchain::Book&, const Exercise& exercise) {
    for (const fs::path& file : {exercise.solution(), exercise.tuned_solution()}) {
        const std::optional<std::string> source = toolchain::read_file(file);
        if (!source) continue;
        tests.push_back({exercise.chapter + "/" + file.stem().string() + ": clean under compute-sanitizer",
                         [&exercise, text = *source] { return try_under_sanitizer(exercise, text); }});
    }
}

Trial run_one(const Test& test) {
    Trial trial = test.run();
    for (const Quote& quote : test.quotes) {
        for (const std::string& fault : quote_faults(quote, trial.verdict)) trial.faults.push_back(fault);
    }
    return trial;
}

void print_comment(const std::string& text) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) std::printf("#   %s\n", line.c_str());
}

int run_all(const Tests& tests, bool show) {
    std::mutex printing;
    int done = 0;
    int failed = 0;
    std::printf("1..%zu\n", tests.size());
    toolchain::for_each_in_parallel(tests.size(), [&](std::size_t index) {
        const Test& test = tests[index];
        const Trial trial = test.why_skipped.empty() ? run_one(test) : Trial{};
        std::string name = test.name;
        std::ranges::replace(name, '#', ' ');  // In TAP it would start a directive.

        const std::scoped_lock lock(printing);
        std::printf("%s %d - %s%s%s\n", trial.faults.empty() ? "ok" : "not ok", ++done, name.c_str(),
                    test.why_skipped.empty() ? "" : " # SKIP ", test.why_skipped.c_str());
        for (const std::string& fault : trial.faults) print_comment(fault);
        if (show || !trial.faults.empty()) print_comment(trial.verdict);
        std::fflush(stdout);
        failed += trial.faults.empty() ? 0 : 1;
    });
    return failed == 0 ? 0 : 1;
}

int run(std::vector<std::string> arguments) {
    const bool show = std::erase(arguments, "--show") > 0;
    const std::string what = arguments.empty() ? "" : arguments[0];
    const auto add = what == "lists"       ? add_lists
                     : what == "solutions" ? add_solutions
                     : what == "answers"   ? add_answers
                     : what == "quotes"    ? add_answers
                     : what == "gpu"       ? add_wrong_results
                     : what == "sanitizer" ? add_sanitized
                                           : nullptr;
    if (!add || arguments.size() > 3) throw toolchain::Error(usage);

    const toolchain::Book book = toolchain::read_book(toolchain::book_root());
    const auto exercises = arguments.size() > 1 ? book.find(arguments[1]) : book.find_all({});
    Tests tests;
    for (const Exercise* exercise : exercises) {
        const std::size_t first = tests.size();
        add(tests, book, *exercise);
        if (add == add_lists || !exercise->is_mex || toolchain::find_octave()) continue;
        for (Test& test : std::span(tests).subspan(first))
            test.why_skipped = "GNU Octave is not installed: `make octave` installs it";
    }
    if (what == "quotes") std::erase_if(tests, [](const Test& test) { return test.quotes.empty(); });
    if (arguments.size() > 2) {
        std::erase_if(tests,
                      [&](const Test& test) { return test.name.find(arguments[2]) == std::string::npos; });
        if (tests.empty()) throw toolchain::Error("No test has \"" + arguments[2] + "\" in its name.");
    }
    return run_all(tests, show);
}

}  // namespace
}  // namespace warpbook::book_tests

int main(int count, char** arguments) {
    try {
        return warpbook::book_tests::run({arguments + 1, arguments + count});
    } catch (const std::runtime_error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
