#include "authoring/book_test_run.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <mutex>
#include <span>

#include "authoring/faults.hpp"
#include "authoring/gpu_trials.hpp"
#include "authoring/known_answers.hpp"
#include "authoring/quotes.hpp"
#include "authoring/trial.hpp"
#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "base/strings.hpp"
#include "base/words.hpp"
#include "judge/checks.hpp"
#include "report/terminal/console.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/mex/octave.hpp"
#include "toolchain/pytorch/pytorch.hpp"

namespace warpbook::authoring {
namespace {

namespace fs = std::filesystem;
using book::Exercise;

struct Test {
    std::string name{};
    std::function<TestOutcome()> run{};
    std::string why_skipped{};
    std::vector<Quote> quotes{};  // Of its verdict.
    bool is_of_edited_starter = false;
};

using Tests = std::vector<Test>;

void add_lists(Tests& tests, const book::Book& book, const Exercise& exercise) {
    if (exercise.opens_chapter) {
        tests.push_back(
            {exercise.chapter + ": lesson", [&] { return TestOutcome{lesson_faults(book, exercise)}; }});
    }
    tests.push_back({exercise.id() + ": list", [&] { return TestOutcome{list_faults(exercise)}; }});
}

Test solution_test(const Exercise& exercise, const std::string& name, const fs::path& file) {
    return {exercise.id() + ": " + name, [&exercise, file] { return try_file(exercise, file, {}); }};
}

void add_solutions(Tests& tests, const book::Book&, const Exercise& exercise) {
    if (exercise.opens_chapter && !examples_of(exercise, ".cu").empty()) {
        tests.push_back({exercise.chapter + ": example", [&] { return try_examples(exercise); }});
    }
    tests.push_back(solution_test(exercise, "solution", exercise.solution()));
    if (is_handout(exercise)) tests.back().why_skipped = "this copy has no solutions";
    if (fs::exists(exercise.tuned_solution())) {
        tests.push_back(solution_test(exercise, "tuned solution", exercise.tuned_solution()));
    }
}

std::vector<Quote> quotes_of(const Exercise& exercise, const std::string& answer) {
    if (!variable("WARPBOOK_SEED").empty()) return {};  // A quote shows the usual seed's values.
    std::vector<Quote> quotes = read_quotes(exercise.lesson());
    std::erase_if(quotes, [&](const Quote& quote) {
        return quote.exercise != exercise.name || quote.answer != answer;
    });
    return quotes;
}

void add_answers(Tests& tests, const book::Book&, const Exercise& exercise) {
    if (is_handout(exercise)) {
        tests.push_back({.name = exercise.id(), .why_skipped = "this copy has no known answers"});
        return;
    }
    const KnownAnswers answers = read_known_answers(exercise);
    const std::string starter = read_file(exercise.file()).value_or("");
    tests.push_back({exercise.id() + ": starter", [&exercise, starter, expected = answers.starter] {
                         return try_answer(exercise, starter, expected);
                     }});
    tests.back().quotes = quotes_of(exercise, "starter");
    tests.back().is_of_edited_starter = !exercise.fingerprint.empty() && !starter_is_untouched(exercise);
    for (const auto* group : {&answers.wrong, &answers.right}) {
        for (const KnownAnswer& answer : *group) {
            tests.push_back(
                {exercise.id() + (group == &answers.wrong ? ": wrong, " : ": right, ") + answer.name,
                 [&exercise, answer] {
                     return try_answer(exercise, answer.source, answer.expected, answer.companions);
                 }});
            tests.back().quotes = quotes_of(exercise, answer.name);
        }
    }
}

void add_quoted(Tests& tests, const book::Book& book, const Exercise& exercise) {
    Tests all;
    add_answers(all, book, exercise);
    std::ranges::copy_if(all, std::back_inserter(tests),
                         [](const Test& test) { return !test.quotes.empty(); });
}

void add_wrong_results(Tests& tests, const book::Book&, const Exercise& exercise) {
    for (const KnownAnswer& answer : read_known_answers(exercise).wrong) {
        if (answer.expected.finding != "wrong-result" || answer.expected.simulator_only) continue;
        tests.push_back({exercise.id() + ": wrong on the GPU, " + answer.name,
                         [&exercise, answer] { return try_wrong_answer_on_gpu(exercise, answer); }});
    }
}

void add_sanitized(Tests& tests, const book::Book&, const Exercise& exercise) {
    for (const fs::path& file : {exercise.solution(), exercise.tuned_solution()}) {
        if (!fs::exists(file)) continue;
        tests.push_back({exercise.chapter + "/" + file.stem().string() + ": clean under compute-sanitizer",
                         [&exercise, file] { return try_under_sanitizer(exercise, file); }});
        if (exercise.is_program) tests.back().why_skipped = "a whole program runs in a process of its own";
    }
}

struct Part {
    const char* name;
    void (*add)(Tests&, const book::Book&, const Exercise&);
    bool runs_checks = true;
};

constexpr auto parts = std::to_array<Part>({{"lists", add_lists, false},
                                            {"solutions", add_solutions},
                                            {"answers", add_answers},
                                            {"quotes", add_quoted},
                                            {"gpu", add_wrong_results},
                                            {"sanitizer", add_sanitized}});

Test failure(const std::string& name, const std::string& fault) {
    return {name, [fault] { return TestOutcome{{fault}}; }};
}

// What keeps all of an exercise's tests from running is said once.
Tests tests_of(const book::Book& book, const Exercise& exercise, const BookTestOptions& options) {
    Tests tests;
    try {
        for (const Part& part : parts) {
            if (std::ranges::count(options.parts, part.name) == 0) continue;
            const std::size_t first = tests.size();
            part.add(tests, book, exercise);
            for (Test& test : std::span(tests).subspan(first)) {
                if (part.runs_checks && exercise.is_mex && !toolchain::find_octave())
                    test.why_skipped = "GNU Octave is not installed. " + toolchain::octave_advice();
                if (part.runs_checks && exercise.is_operator && !toolchain::find_pytorch())
                    test.why_skipped = "PyTorch is not installed. " + toolchain::pytorch_advice();
                if (test.is_of_edited_starter && options.tap)
                    test.why_skipped = "it has been edited since its fingerprint was taken";
            }
            if (part.runs_checks && tests.size() > first) {
                judge::compile_check(judge::check_sources(exercise));
                judge::compile_hidden_check(exercise);
            }
        }
    } catch (const Error& error) {
        return {failure(exercise.id(), error.what())};
    }
    std::erase_if(tests, [&](const Test& test) { return !contains(test.name, options.match); });
    return tests;
}

TestOutcome run_one(const Test& test) {
    TestOutcome trial = test.run();
    for (const Quote& quote : test.quotes) {
        for (const std::string& fault : quote_faults(quote, trial.verdict)) trial.faults.push_back(fault);
    }
    if (test.is_of_edited_starter) {
        trial.faults.emplace_back(
            "it has changed since its fingerprint was taken: if it is the starter now, run `warpbook "
            "fingerprint`");
    }
    return trial;
}

report::Document page_about(const Test& test, const TestOutcome& trial, const BookTestOptions& options) {
    const bool skipped = !test.why_skipped.empty();
    const bool failed = !trial.faults.empty();
    report::Document document = report::document_for(report::Stream::out);
    if (options.tap) {
        // In TAP a # would start a directive.
        document.whole_line({{(failed ? "not ok - " : "ok - ") + replaced(test.name, "#", " ") +
                              (skipped ? " # SKIP " + test.why_skipped : "")}},
                            0);
    } else if (skipped) {
        document.whole_line(
            {{"○ ", report::Style::yellow}, {test.name + " was not tried: " + test.why_skipped}}, 0);
    } else {
        document.whole_line(
            {failed ? report::Span{"✗ ", report::Style::red} : report::Span{"✓ ", report::Style::green},
             {test.name}},
            0);
    }
    std::vector<std::string> details = trial.faults;
    if (options.show || failed) details.push_back(trial.verdict);
    for (const std::string& detail : details) {
        for (const std::string_view line : split(detail, '\n'))
            document.whole_line({{(options.tap ? "#   " : "    ") + std::string(line)}}, 0);
    }
    return document;
}

}  // namespace

std::vector<std::string> book_test_parts() {
    std::vector<std::string> names(parts.size());
    std::ranges::transform(parts, names.begin(), &Part::name);
    return names;
}

int test_book(const book::Book& book, const BookTestOptions& options) {
    const std::vector<const Exercise*> exercises = book.find_all(options.exercises);
    if (options.parts != std::vector<std::string>{"lists"})
        toolchain::compilers();  // Their lack is no exercise's fault.
    report::StatusLine status_line("Compiling the checks");
    std::vector<Tests> by_exercise(exercises.size());
    for_each_in_parallel(exercises.size(), [&](std::size_t index) {
        by_exercise[index] = tests_of(book, *exercises[index], options);
    });
    Tests tests;
    for (Tests& some : by_exercise) std::ranges::move(some, std::back_inserter(tests));
    if (tests.empty() && !options.match.empty())
        throw Error("No test has \"" + options.match + "\" in its name.");

    std::mutex printing;
    std::int64_t passed = 0;
    std::int64_t failed = 0;
    std::int64_t skipped = 0;
    for_each_in_parallel(tests.size(), [&](std::size_t index) {
        const Test& test = tests[index];
        status_line.set("[" + std::to_string(index + 1) + "/" + std::to_string(tests.size()) + "] " +
                        test.name);
        const TestOutcome trial = test.why_skipped.empty() ? run_one(test) : TestOutcome{};
        const std::scoped_lock lock(printing);
        status_line.print(page_about(test, trial, options));
        ++(!test.why_skipped.empty() ? skipped : trial.faults.empty() ? passed : failed);
    });

    report::Document document = report::document_for(report::Stream::out);
    if (options.tap) {
        document.whole_line({{"1.." + std::to_string(tests.size())}}, 0);
    } else {
        document.whole_line({});
        document.whole_line({{grouped(passed) + " passed, " + grouped(failed) + " failed" +
                                  (skipped > 0 ? ", " + grouped(skipped) + " not tried." : "."),
                              report::Style::bold}});
    }
    status_line.print(document);
    return failed > 0 ? 1 : skipped > 0 && !options.tap ? 2 : 0;
}

}  // namespace warpbook::authoring
