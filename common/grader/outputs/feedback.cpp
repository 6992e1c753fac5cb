#include "grader/outputs/feedback.hpp"

#include <fmt/format.h>

#include "base/words.hpp"
#include "grader/outputs/labels.hpp"
#include "report/document/verdict.hpp"

namespace warpbook::grader {
namespace {

std::string out_of(std::optional<double> points, double most) {
    if (!points) return "not judged";
    return fmt::format("{} of {} point{}", spelled(points), spelled(most), most == 1 ? "" : "s");
}

}  // namespace

void write_overview(report::Page& page, const Student& student, const Score& score) {
    if (score.total) {
        page.paragraph("Score: " + out_of(score.total, score.most), report::Ink::bold, 0);
    } else {
        page.paragraph("No score yet: part of this work could not be judged. That is not a zero.",
                       report::Ink::yellow, 0);
    }
    if (score.late_part > 0) {
        page.paragraph(fmt::format("It counts as {} late, which takes {}% of the points{}.",
                                   counted(score.days_late, "day"), spelled(100 * score.late_part),
                                   score.penalty ? ": " + spelled(score.penalty) : ""),
                       report::Ink::plain, 0);
    }
    page.gap();
    page.paragraph(student.problem, report::Ink::red, 0);
    for (const std::string& note : student.notes) page.paragraph(note, report::Ink::plain, 0);
    page.gap();
}

void write_attempt(report::Page& page, const Attempt& attempt, const Mark& mark) {
    report::Result result = attempt.result;
    std::erase_if(result.excerpts, [&](const report::Excerpt& one) { return one.where.file != result.file; });
    if (result.status == report::Status::not_started) {
        report::Line title = report::headline(result.status, result.exercise);
        title.push_back({attempt.uploaded_as.empty() ? " was not handed in" : " is the untouched starter"});
        page.heading(title, out_of(mark.points, mark.most));
        page.gap();
    } else {
        report::write_verdict(page, result, {.progress = out_of(mark.points, mark.most)});
    }
    page.paragraph(mark.reason);
    for (const std::string& note : attempt.notes) page.paragraph(note);
    page.gap();
}

std::string feedback_for(const Student& student, const Score& score, const Rubric& rubric) {
    report::Page page({});
    write_overview(page, student, score);
    for (std::size_t index = 0; index < score.marks.size(); ++index)
        write_attempt(page, student.attempts[index], score.marks[index]);
    const std::string title = rubric.title.empty() ? "Feedback" : one_line(rubric.title) + ": feedback";
    std::string text = fmt::format("{} for {}\n\n{}", title, label_of(student.id, student.name), page.text());
    text.pop_back();  // The last gap.
    return text;
}

}  // namespace warpbook::grader
