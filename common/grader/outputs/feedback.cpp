#include "grader/outputs/feedback.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/words.hpp"
#include "grader/outputs/labels.hpp"
#include "report/document/verdict.hpp"
#include "report/terminal/terminal.hpp"

namespace warpbook::grader {
namespace {

std::string out_of(std::optional<double> points, double most) {
    if (!points) return "not judged";
    return fmt::format("{} of {} point{}", spelled(points), spelled(most), most == 1 ? "" : "s");
}

void write_cases(report::Document& document, const std::vector<report::CaseVerdict>& cases) {
    for (const report::CaseVerdict& one : cases) {
        report::Line line{report::headline(one.status, "").front(),
                          {one.title + (one.is_hidden ? " (hidden)" : "")}};
        if (one.status == report::Status::failed)
            line.push_back({": " + std::string(report::name_of(one.cause.kind())) +
                                (one.input.empty() ? "" : ", with " + one.input),
                            report::Style::faint});
        document.whole_line(line, report::Document::inset);
    }
    document.gap();
}

}  // namespace

void write_overview(report::Document& document, const Student& student, const Score& score) {
    if (score.total) {
        document.paragraph("Score: " + out_of(score.total, score.most), report::Style::bold, 0);
    } else {
        document.paragraph("No score yet: part of this work could not be judged. That is not a zero.",
                           report::Style::yellow, 0);
    }
    if (score.is_overridden) {
        document.paragraph("The instructor set this score. " +
                               (score.earned ? "The checks alone gave " + spelled(score.earned) + "."
                                             : "The checks alone gave none."),
                           report::Style::plain, 0);
    }
    if (score.late_part > 0) {
        document.paragraph(fmt::format("It counts as {} late, which takes {}% of the points{}.",
                                       counted(score.days_late, "day"), spelled(100 * score.late_part),
                                       score.penalty ? ": " + spelled(score.penalty) : ""),
                           report::Style::plain, 0);
    }
    document.gap();
    if (!score.comment.empty()) document.paragraph("Comment: " + score.comment, report::Style::plain, 0);
    document.gap();
    document.paragraph(student.problem, report::Style::red, 0);
    for (const std::string& note : student.notes) document.paragraph(note, report::Style::plain, 0);
    document.gap();
}

void write_attempt(report::Document& document, const Attempt& attempt, const Mark& mark, Audience audience) {
    report::Result result =
        audience == Audience::student ? report::for_student(attempt.result) : attempt.result;
    std::erase_if(result.excerpts, [&](const report::Excerpt& one) {
        return one.where.file != result.file && std::ranges::count(attempt.companions, one.where.file) == 0;
    });
    if (result.status == report::Status::not_started) {
        report::Line title = report::headline(result.status, result.exercise);
        title.push_back({attempt.uploaded_as.empty() ? " was not handed in" : " is the untouched starter"});
        document.heading(title, out_of(mark.points, mark.most));
        document.gap();
    } else {
        report::write_verdict(document, result, {.progress = out_of(mark.points, mark.most)});
    }
    if (mark.shows_cases) write_cases(document, result.cases);
    document.paragraph(mark.reason);
    for (const std::string& note : attempt.notes) document.paragraph(note);
    document.gap();
}

std::string feedback_for(const Student& student, const Score& score, const Rubric& rubric) {
    report::Document document;
    write_overview(document, student, score);
    for (std::size_t index = 0; index < score.marks.size(); ++index)
        write_attempt(document, student.attempts[index], score.marks[index], Audience::student);
    const std::string title = rubric.title.empty() ? "Feedback" : one_line(rubric.title) + ": feedback";
    std::string text =
        fmt::format("{} for {}\n\n{}", title, label_of(student.id, student.name), report::text_of(document));
    text.pop_back();  // The last gap.
    return text;
}

}  // namespace warpbook::grader
