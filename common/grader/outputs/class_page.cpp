#include "grader/outputs/class_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "base/words.hpp"
#include "grader/outputs/assets.hpp"
#include "grader/outputs/feedback.hpp"
#include "report/document/verdict.hpp"
#include "report/html/html.hpp"

namespace warpbook::grader {
namespace {

using report::escaped;
using report::Status;

constexpr std::array statuses{Status::passed, Status::failed, Status::not_started, Status::not_judged};

std::string sign_of(Status status) {
    return report::headline(status, "").front().text;
}

std::string words_for(Status status) {
    return replaced(std::string(report::name_of(status)), "-", " ");
}

std::string name_of(const Student& student) {
    const auto isolated = [](const std::string& text) {
        return "<bdi>" + escaped(one_line(text)) + "</bdi>";
    };
    if (student.name.empty() || student.name == student.id) return isolated(student.id);
    return isolated(student.name) + " <small>" + isolated(student.id) + "</small>";
}

std::string notices_html(const std::vector<Notice>& notices) {
    constexpr std::size_t most_unfolded = 8;
    if (notices.empty()) return "";
    std::string html = "<section id=\"notices\"><h2>Before you upload</h2>\n";
    for (const auto& [sentence, students] : notices) {
        html += "<p>" + escaped(sentence) + "</p>\n";
        if (students.empty()) continue;
        std::string list = "<ul>\n";
        for (const std::string& student : students) list += "<li><bdi>" + escaped(student) + "</bdi></li>\n";
        list += "</ul>\n";
        html += students.size() <= most_unfolded
                    ? list
                    : fmt::format("<details><summary>Show all {}</summary>{}</details>\n",
                                  grouped(std::ssize(students)), list);
    }
    return html + "</section>\n";
}

// A bar for each whole point where there are few, and else for each tenth. Full marks have their own.
std::string scores_html(const Statistics& statistics) {
    if (statistics.totals.empty() || statistics.most == 0) return "";
    const int steps = statistics.most <= 12 && statistics.most == std::floor(statistics.most)
                          ? static_cast<int>(statistics.most)
                          : 10;
    std::vector<int> counts(steps + 1);
    for (const double total : statistics.totals)
        ++counts.at(static_cast<std::size_t>(
            without_noise(std::min(total, statistics.most) * steps / statistics.most)));
    const int tallest = std::ranges::max(counts);
    std::string html = "<section><h2>Scores</h2>\n<ol class=\"scores\">\n";
    for (int step = 0; step <= steps; ++step) {
        const std::string from = spelled(statistics.most * step / steps);
        const std::string range = step == steps ? "full marks"
                                                : fmt::format("{} to under {}", from,
                                                              spelled(statistics.most * (step + 1) / steps));
        html += fmt::format(
            "<li title=\"{} with {}\"><b>{}</b><i style=\"--part:{:.3f}\"></i><small>{}</small></li>\n",
            counted(counts[step], "student"), range, counts[step] > 0 ? grouped(counts[step]) : "",
            1.0 * counts[step] / tallest, from);
    }
    return html +
           "</ol>\n<p class=\"faint\">Students by points. Each bar starts at the score under "
           "it.</p></section>\n";
}

std::string exercise_html(const Statistics::Exercise& exercise, std::size_t index) {
    constexpr std::size_t most_mistakes = 4;
    std::string bar;
    std::string counts;
    for (const Status status : statuses) {
        const int count = exercise.verdicts.at(static_cast<std::size_t>(status));
        if (count == 0) continue;
        bar += fmt::format("<i class=\"{}\" style=\"flex:{}\"></i>", report::name_of(status), count);
        counts += fmt::format("<span class=\"{}\">{}{} {}</span> ", report::name_of(status), sign_of(status),
                              grouped(count), words_for(status));
    }
    std::string mistakes;
    const std::vector<Statistics::Mistake> common = exercise.most_common();
    for (std::size_t rank = 0; rank < std::min(common.size(), most_mistakes); ++rank) {
        mistakes += fmt::format(
            "<li><b>{}</b> <a href=\"#students\" data-exercise=\"{}\" title=\"{}\">{}</a></li>",
            grouped(common[rank].students), index, escaped(common[rank].id), escaped(common[rank].title));
    }
    if (common.size() > most_mistakes) {
        int others = 0;
        for (std::size_t rank = most_mistakes; rank < common.size(); ++rank) others += common[rank].students;
        mistakes += fmt::format("<li class=\"faint\"><b>{}</b> other</li>", grouped(others));
    }
    return fmt::format("<article><h3>{}</h3><div class=\"bar\">{}</div><p>{}</p><ul>{}</ul></article>\n",
                       escaped(exercise.id), bar, counts, mistakes);
}

std::string table_head(const Statistics& statistics) {
    std::string html = fmt::format(
        "<tr><th><button>Student</button></th><th><button>Score <small>of {}</small></button></th>",
        spelled(statistics.most));
    for (const Statistics::Exercise& exercise : statistics.exercises) {
        const std::string& id = exercise.id;
        html += fmt::format("<th><button title=\"{}\"><small>{}</small> {}</button></th>", escaped(id),
                            escaped(id.substr(0, id.find('-'))),
                            replaced(escaped(id.substr(id.find('/') + 1)), "_", "_<wbr>"));
    }
    return html + "</tr>";
}

}  // namespace

ClassPage::ClassPage(const fs::path& scratch) : rows_(scratch / "rows"), verdicts_(scratch / "verdicts") {}

void ClassPage::add(const Student& student, const Score& score) {
    const int number = ++students_;
    const std::string marks = std::string(score.is_overridden   ? " <small>override</small>"
                                          : score.late_part > 0 ? " <small>late</small>"
                                                                : "") +
                              (score.comment.empty() ? ""
                                                     : " <small title=\"" + escaped(one_line(score.comment)) +
                                                           "\">comment</small>");
    rows_.write(fmt::format("<tr id=\"r{0}\"><th><a href=\"#s{0}\">{1}</a></th><td{2}>{3}{4}</td>", number,
                            name_of(student), score.total ? "" : " class=\"not-judged\"",
                            spelled(score.total), marks));
    report::Document overview = report::Document::unbounded();
    write_overview(overview, student, score);
    verdicts_.write(
        fmt::format("<section class=\"student\" id=\"s{0}\"><nav><a href=\"#r{0}\">← The class</a>"
                    "<h2>{1}</h2></nav>\n{2}",
                    number, name_of(student), report::html_of(overview)));

    for (std::size_t index = 0; index < score.marks.size(); ++index) {
        const Attempt& attempt = student.attempts[index];
        const Mark& mark = score.marks[index];
        const Status status = mark.points ? attempt.result.status : Status::not_judged;
        const Statistics::Mistake mistake =
            mistake_in(attempt.result).value_or(Statistics::Mistake{.title = words_for(status)});
        rows_.write(
            fmt::format("<td><a class=\"{}\" href=\"#s{}-{}\" title=\"{}\" data-mistake=\"{}\">{}{}</a></td>",
                        report::name_of(status), number, index, escaped(mistake.title), escaped(mistake.id),
                        sign_of(status), mark.points ? spelled(mark.points) : ""));
        report::Document verdict = report::Document::unbounded();
        write_attempt(verdict, attempt, mark, Audience::instructor);
        verdicts_.write(
            fmt::format("<article id=\"s{}-{}\">{}</article>\n", number, index, report::html_of(verdict)));
    }
    rows_.write("</tr>\n");
    verdicts_.write("</section>\n");
}

void ClassPage::write(const fs::path& file, const std::string& title, const Statistics& statistics,
                      const std::vector<Notice>& notices) {
    Stream page(file);
    page.write(fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style></head>
<body><main id="class"><h1>{0}</h1><p>{2}</p>
)",
                           escaped(title.empty() ? "Grades" : one_line(title)), assets::style,
                           statistics.sentence()));
    page.write(notices_html(notices) + scores_html(statistics));

    page.write("<section><h2>Exercises, and their most common mistakes</h2>\n<div class=\"exercises\">\n");
    for (std::size_t index = 0; index < statistics.exercises.size(); ++index)
        page.write(exercise_html(statistics.exercises[index], index));
    page.write(fmt::format(R"(</div></section>
<section id="students"><h2>Students</h2>
<p id="filters" hidden><input type="search" placeholder="Name or id" aria-label="Find a student by name or id">
<output></output> <button hidden>Show all</button></p>
<div class="wide"><table><thead>{}</thead><tbody>
)",
                           table_head(statistics)));
    page.append(rows_);
    page.write("</tbody></table></div></section></main>\n");
    page.append(verdicts_);
    page.write(fmt::format("<script>{}</script></body></html>\n", assets::script));
    page.close();
}

}  // namespace warpbook::grader
