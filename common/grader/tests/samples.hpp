// A small book, and students with ready verdicts, for the tests of scores and outputs.
#pragma once

#include <string>
#include <vector>

#include "base/errors.hpp"
#include "grader/record.hpp"
#include "grader/scoring/rubric.hpp"

namespace warpbook::grader::samples {

inline book::Book sample_book(const std::filesystem::path& root = "") {
    return {root,
            {{.root = root, .chapter = "01-first", .name = "add", .why = "What the solution does."},
             {.root = root, .chapter = "01-first", .name = "scale"},
             {.root = root, .chapter = "02-second", .name = "transpose", .speed = 0.8}}};
}

inline Rubric rubric_from(const std::string& text, const std::vector<std::string>& only = {}) {
    const ScratchFolder folder;
    write_file(folder.path() / "rubric.toml", text);
    return read_rubric(folder.path() / "rubric.toml", sample_book(), only);
}

inline report::Result with_status(report::Status status) {
    report::Result result{.status = status};
    if (status == report::Status::not_judged) result.not_judged = {.reason = "The disk is full."};
    return result;
}

inline const report::Result passed = with_status(report::Status::passed);
inline const report::Result missing = with_status(report::Status::not_started);
inline const report::Result not_judged = with_status(report::Status::not_judged);

inline report::Result failed(report::Kind kind, const std::string& title = "A mistake") {
    const report::Position where{"answer.cu", 7};
    return {.status = report::Status::failed,
            .file = where.file,
            .findings = {{.cause = report::Cause::other(kind),
                          .title = title,
                          .where = where,
                          .message = "Thread 1 went astray."}},
            .excerpts = {{where, "sum[i] = a[i];"}}};
}

// With one result for each of the book's first exercises.
inline Student student(const std::string& id, const std::string& name,
                       const std::vector<report::Result>& results) {
    Student made{id, name};
    for (const report::Result& result : results) {
        const bool absent = result.status == report::Status::not_started;
        Attempt attempt{.uploaded_as = absent ? "" : "answer.cu", .result = result};
        attempt.result.exercise = sample_book().exercises.at(made.attempts.size()).id();
        made.attempts.push_back(attempt);
    }
    return made;
}

// The message of the Error that `work` throws.
template <class Work>
std::string refusal_of(Work work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "(not refused)";
}

}  // namespace warpbook::grader::samples
