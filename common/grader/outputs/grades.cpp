#include "grader/outputs/grades.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/strings.hpp"
#include "grader/outputs/labels.hpp"

namespace warpbook::grader {
namespace {

using OrderedJson = nlohmann::ordered_json;

std::string text_of(const OrderedJson& value) {
    return value.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

OrderedJson number_or_null(std::optional<double> number) {
    return number ? OrderedJson(*number) : OrderedJson();
}

bool starts_formula(std::string_view text) {
    constexpr std::array<std::string_view, 8> signs{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    text.remove_prefix(std::min(text.find_first_not_of(" \""), text.size()));
    return std::ranges::any_of(signs, [&](std::string_view sign) { return text.starts_with(sign); });
}

}  // namespace

GradesJson::GradesJson(const fs::path& file, const Rubric& rubric) : file_(file) {
    file_.write("{\"schema\": 1, \"title\": " + text_of(rubric.title) +
                ", \"exercises\": " + text_of(rubric.exercises()) + ", \"students\": [");
}

void GradesJson::add(const Student& student, const Score& score) {
    OrderedJson results = OrderedJson::array();
    for (std::size_t index = 0; index < score.marks.size(); ++index) {
        const Attempt& attempt = student.attempts[index];
        OrderedJson result =
            std::move(OrderedJson::parse(report::check_json({attempt.result})).at("results").at(0));
        result["score"] = number_or_null(score.marks[index].points);
        result["max_score"] = score.marks[index].most;
        result["uploaded_as"] = attempt.uploaded_as;
        result["notes"] = attempt.notes;
        results.push_back(std::move(result));
    }
    OrderedJson entry{{"id", student.id},
                      {"name", student.name},
                      {"score", number_or_null(score.total)},
                      {"max_score", score.most},
                      {"days_late", score.days_late},
                      {"late_penalty", number_or_null(score.penalty)},
                      {"problem", student.problem},
                      {"notes", student.notes}};
    if (!student.group.empty()) entry["group"] = student.group;
    if (score.is_overridden) entry["score_before_override"] = number_or_null(score.earned);
    if (!score.comment.empty()) entry["comment"] = score.comment;
    entry["results"] = std::move(results);
    file_.write((std::exchange(is_first_, false) ? "\n" : ",\n") + text_of(entry));
}

void GradesJson::close() {
    file_.write("\n]}\n");
    file_.close();
}

// Without the byte-order mark, Excel takes the file for the local code page.
GradesCsv::GradesCsv(const fs::path& file, const Rubric& rubric)
    : file_(file),
      with_lateness_(rubric.late),
      with_overrides_(!rubric.overrides.empty() || !rubric.comments.empty()) {
    file_.write(with_lateness_ ? "\uFEFFid,name,score,max_score,days_late,late_penalty"
                               : "\uFEFFid,name,score,max_score");
    for (const std::string& exercise : rubric.exercises()) file_.write("," + text_cell(exercise));
    file_.write(with_overrides_ ? ",problem,score_before_override,comment\r\n" : ",problem\r\n");
}

void GradesCsv::add(const Student& student, const Score& score) {
    std::vector<std::string> cells{text_cell(student.id), text_cell(student.name), spelled(score.total),
                                   spelled(score.most)};
    if (with_lateness_) cells.insert(cells.end(), {std::to_string(score.days_late), spelled(score.penalty)});
    for (const Mark& mark : score.marks) cells.push_back(spelled(mark.points));
    cells.push_back(text_cell(student.problem));
    if (with_overrides_)
        cells.insert(cells.end(),
                     {score.is_overridden ? spelled(score.earned) : "", text_cell(score.comment)});
    file_.write(joined(cells, ",") + "\r\n");
}

std::string text_cell(std::string_view text) {
    const std::string line = one_line(text);
    std::string cell;
    for (std::size_t at = 0; at < line.size(); ++at) {
        // Where lists are separated by semicolons, a spreadsheet starts a cell after each, quotes or not.
        if ((at == 0 || line[at - 1] == ';') && starts_formula(std::string_view(line).substr(at)))
            cell += '\'';
        cell.append(line[at] == '"' ? 2 : 1, line[at]);
    }
    return cell.empty() ? "" : '"' + cell + '"';
}

}  // namespace warpbook::grader
