#include "grader/outputs/outputs.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/unicode.hpp"
#include "base/words.hpp"
#include "book/starter.hpp"
#include "grader/outputs/class_page.hpp"
#include "grader/outputs/feedback.hpp"
#include "grader/outputs/feedback_archive.hpp"
#include "grader/outputs/gradebook.hpp"
#include "grader/outputs/grades.hpp"
#include "grader/outputs/gradescope.hpp"
#include "report/terminal/terminal.hpp"

namespace warpbook::grader {
namespace {

using report::Document;
using report::Style;

void write_exercises(Document& document, const Statistics& statistics) {
    std::vector<report::Line> rows{{{"exercise"}, {"passed"}, {"failed"}, {"not started"}, {"not judged"}}};
    for (const Statistics::Exercise& exercise : statistics.exercises) {
        report::Line& row = rows.emplace_back(report::Line{{exercise.id}});
        for (const int count : exercise.verdicts)
            row.push_back({grouped(count), count == 0 ? Style::faint : Style::plain});
    }
    document.table(rows, "l");
}

void write_notice(Document& document, const Notice& notice) {
    constexpr std::size_t most = 10;
    document.paragraph(notice.sentence, Style::yellow);
    for (std::size_t index = 0; index < std::min(notice.students.size(), most); ++index)
        document.paragraph(notice.students[index], Style::plain, Document::inset);
    if (notice.students.size() > most) {
        document.paragraph(fmt::format("and {} more, whom class.html lists", notice.students.size() - most),
                           Style::faint, Document::inset);
    }
}

std::optional<GradescopeMetadata> metadata_for(const OutputOptions& options) {
    if (options.gradescope_root.empty()) return std::nullopt;
    return read_gradescope_metadata(options.gradescope_root);
}

Rubric with_due_date(Rubric rubric, const std::optional<GradescopeMetadata>& gradescope) {
    if (gradescope && rubric.late && !rubric.late->due) rubric.late->due = gradescope->due;
    return rubric;
}

std::vector<Notice> first_notices(const std::vector<std::string>& notes, const std::string& on_lateness) {
    std::vector<Notice> notices;
    notices.reserve(notes.size() + 1);
    for (const std::string& note : notes) notices.push_back({note});
    if (!on_lateness.empty()) notices.push_back({on_lateness});
    return notices;
}

std::optional<Gradebook> gradebook_for(const OutputOptions& options, const Rubric& rubric,
                                       Platform platform) {
    if (!options.gradebook.empty()) return Gradebook(options.gradebook, options.column, rubric, platform);
    if (!options.column.empty()) throw Error("--column needs --gradebook.");
    return std::nullopt;
}

std::vector<std::string> names_written(const std::optional<Gradebook>& gradebook, Platform platform) {
    std::vector<std::string> names{"grades.json", "grades.csv", "class.html", "feedback", "sources"};
    if (gradebook) names.push_back(gradebook->file_name());
    if (FeedbackArchive::suits(platform)) names.emplace_back("feedback.zip");
    return names;
}

}  // namespace

struct Outputs::Parts {
    Parts(const Class& the_class, Rubric given, OutputOptions chosen)
        : options(std::move(chosen)),
          gradescope(metadata_for(options)),
          platform(gradescope ? Platform::gradescope : the_class.platform),
          rubric(with_due_date(std::move(given), gradescope)),
          notices(first_notices(the_class.notes, check_lateness(rubric, platform, the_class.has_times))) {
        if (FeedbackArchive::suits(platform)) archive.emplace(folder.staged("feedback.zip"), platform);
        if (rubric.late) {
            for (const auto& [id, days] : rubric.late->days) unused_ids.emplace(id, "[late.days]");
        }
        for (const auto& [id, comment] : rubric.comments) unused_ids.emplace(id, "[comment]");
    }

    // The base code for a plagiarism checker.
    void write_starters() {
        Notice changed{
            "These starters were changed in this copy of the book, so sources/starters lacks them:"};
        for (const Rubric::Item& item : rubric.items) {
            if (!write_starter(item.exercise, folder.staged("sources/starters") / item.exercise.chapter))
                changed.students.push_back(item.exercise.id());
        }
        if (!changed.students.empty()) notices.push_back(changed);
    }

    void write_sources(const Student& student, const std::string& name) const {
        for (const Attempt& attempt : student.attempts) {
            if (attempt.source.empty() || attempt.result.status == report::Status::not_started) continue;
            const fs::path copy =
                folder.staged("sources/students") / name / (attempt.result.exercise + ".cu");
            write_file(copy, read_required_file(attempt.source));
            for (const std::string& companion : attempt.companions)
                write_file(copy.parent_path() / companion,
                           read_required_file(attempt.source.parent_path() / companion));
        }
    }

    void note_unused_ids() {
        if (gradescope || unused_ids.empty()) return;
        Notice& notice = notices.emplace_back(Notice{"No submission has these ids from the rubric:"});
        for (const auto& [id, section] : unused_ids)
            notice.students.push_back(one_line(id) + ", under " + section);
    }

    void add(const Student& student) {
        const Score score = score_of(student, rubric, platform);
        const std::string name = file_names.next(student);
        unused_ids.erase(folded(student.id));
        statistics.add(student, score);
        json.add(student, score);
        csv.add(student, score);
        document.add(student, score);
        if (gradebook) gradebook->add(student, score.total);
        write_file(folder.staged("feedback") / (name + ".txt"), feedback_for(student, score, rubric));
        if (archive) archive->add(student, score, rubric);
        write_sources(student, name);
        if (gradescope) write_gradescope_results(options.gradescope_root, student, score);
    }

    OutputOptions options;
    std::optional<GradescopeMetadata> gradescope;
    Platform platform;
    Rubric rubric;
    std::vector<Notice> notices;
    std::optional<Gradebook> gradebook = gradebook_for(options, rubric, platform);
    OutputFolder folder{options.folder, "grades", names_written(gradebook, platform)};
    GradesJson json{folder.staged("grades.json"), rubric};
    GradesCsv csv{folder.staged("grades.csv"), rubric};
    ClassPage document{folder.scratch("page")};
    Statistics statistics{rubric};
    FileNames file_names{};
    std::optional<FeedbackArchive> archive{};
    std::multimap<std::string, std::string> unused_ids{};  // Each with its section of the rubric.
};

Outputs::Outputs(const Class& the_class, Rubric rubric, OutputOptions options)
    : parts_(std::make_unique<Parts>(the_class, std::move(rubric), std::move(options))) {}

Outputs::~Outputs() = default;

void Outputs::add(const Student& student) {
    const std::optional<GradescopeMetadata>& gradescope = parts_->gradescope;
    if (!gradescope) return parts_->add(student);
    Student known = student;
    if (!gradescope->id.empty()) known.id = gradescope->id;
    if (gradescope->submitted) known.submitted_at = gradescope->submitted->utc();
    parts_->add(known);
}

void Outputs::note(std::string sentence) {
    parts_->notices.push_back({std::move(sentence)});
}

Summary Outputs::close(report::Terminal terminal) {
    Parts& parts = *parts_;
    std::vector<Notice>& notices = parts.notices;
    const auto place = [&](const std::string& name) { return shown(parts.options.folder / name); };
    std::vector<report::Line> files{
        {{"written"}, {""}},
        {{place("class.html"), Style::cyan}, {"the class, and each student's verdicts"}},
        {{place("grades.csv"), Style::cyan}, {"the scores; grades.json has the verdicts too"}}};
    parts.write_starters();
    parts.note_unused_ids();
    for (const Notice& notice : parts.statistics.notices()) notices.push_back(notice);
    if (parts.gradebook) {
        const Gradebook::Filled filled = parts.gradebook->fill();
        write_file(parts.folder.staged(parts.gradebook->file_name()), filled.bytes);
        files.push_back(
            {{place(parts.gradebook->file_name()), Style::cyan}, {"to upload: " + filled.summary}});
        notices.insert(notices.end(), filled.notices.begin(), filled.notices.end());
    }
    if (parts.archive) {
        files.push_back({{place("feedback.zip"), Style::cyan}, {"to upload: the feedback"}});
        if (const Notice notice{"feedback.zip cannot carry these students' own feedback, so send them their "
                                "files from feedback/:",
                                parts.archive->close()};
            !notice.students.empty())
            notices.push_back(notice);
    }
    files.push_back({{place("feedback/"), Style::cyan}, {"a file for each student"}});
    files.push_back({{place("sources/"), Style::cyan}, {"for JPlag or Dolos"}});
    parts.json.close();
    parts.csv.close();
    parts.document.write(parts.folder.staged("class.html"), parts.rubric.title, parts.statistics, notices);
    if (std::string moved = parts.folder.publish(); !moved.empty()) note(std::move(moved));

    Document document(terminal.width);
    document.paragraph(parts.statistics.sentence(), Style::bold, 0);
    document.gap();
    write_exercises(document, parts.statistics);
    for (const Notice& notice : notices) {
        document.gap();
        write_notice(document, notice);
    }
    document.gap();
    document.table(files, "ll");
    return {report::text_of(document, terminal.colour), parts.statistics.unjudged.empty()};
}

}  // namespace warpbook::grader
