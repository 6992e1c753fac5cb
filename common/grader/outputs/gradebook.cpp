#include "grader/outputs/gradebook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "base/unicode.hpp"
#include "base/words.hpp"
#include "grader/scoring/score.hpp"

namespace warpbook::grader {
namespace {

constexpr const char* new_title = "Warpbook";

const char* name_of(Platform platform) {
    constexpr std::array names{"a plain list", "Canvas", "Moodle", "Blackboard", "Gradescope"};
    return names.at(static_cast<std::size_t>(platform));
}

// What is left of an id after a spreadsheet has taken it for a number, or a person has typed it.
std::string loosely(std::string_view id) {
    std::string key = folded(trimmed(id));
    if (key.empty() || !is_number(key)) return key;
    if (key.ends_with(".0") || key.ends_with(",0")) key.resize(key.size() - 2);
    std::erase_if(key, [](char letter) { return letter < '0'; });
    return key.erase(0, std::min(key.find_first_not_of('0'), key.size() - 1));
}

// A full-width bracket takes the place of a space too.
std::string as_title(std::string_view text) {
    return replaced(replaced(folded(trimmed(text)), " (", "("), ") ", ")");
}

// Zero unless the number shows it: the mark in 1,000 could be either.
char decimal_mark_in(std::string_view text) {
    const std::size_t last = text.find_last_of(".,");
    if (!is_number(text) || last == nowhere || text.find(text[last]) != last) return 0;
    return text.size() - last != 4 || text.find_first_of(".,") != last ? text[last] : '\0';
}

}  // namespace

Gradebook::Gradebook(UserSheet file, const std::string& column, const Rubric& rubric, Platform download)
    : file_(std::move(file)), rubric_most_(rubric.max_score()), scale_(rubric.scale) {
    read_sheet(download);
    index_rows(download);
    choose_column(column, rubric.title);
    read_full_marks();
    if (column_is_new_) add_column();
}

void Gradebook::refuse(std::string_view reason) const {
    throw Error(fmt::format("The gradebook {} {}", shown(file_.path()), reason));
}

std::string Gradebook::file_name() const {
    const std::string ending = folded(file_.path().extension().string());
    return "gradebook" + (ending == ".xls" || ending == ".tsv" || ending == ".txt" ? ending : ".csv");
}

void Gradebook::read_sheet(Platform download) {
    sheet_ = file_.read("gradebook");
    const std::optional<GradebookLayout> layout = recognise(sheet_, download);
    if (!layout) {
        refuse(
            "has no header row that Warpbook knows. It takes Canvas's gradebook export, Moodle's grading "
            "worksheet "
            "(from the assignment, not from Grades), Blackboard's download of the Grade Center, or a list "
            "with "
            "a column called id.");
    }
    layout_ = *layout;
    if (const auto row = sheet_.unclosed())
        refuse(fmt::format("has a quote in row {} that is never closed.", *row + 1));
    const bool has_any_ids = download == Platform::plain || download == Platform::gradescope;
    if (!has_any_ids && layout_.platform != Platform::plain && layout_.platform != download) {
        refuse(fmt::format("is from {}, but the submissions are from {}, which has other ids.",
                           name_of(layout_.platform), name_of(download)));
    }
}

void Gradebook::index_rows(Platform download) {
    std::vector<std::size_t> keys = layout_.keys;
    if (download == layout_.platform && download != Platform::plain) keys.resize(1);
    // A student id from Gradescope could equal another student's number in the platform.
    const bool is_numbered = layout_.platform == Platform::canvas || layout_.platform == Platform::moodle;
    if (download == Platform::gradescope && is_numbered) keys.erase(keys.begin());

    for (std::size_t row = layout_.header + 1; row < sheet_.rows(); ++row) {
        for (const std::size_t column : keys) {
            const std::string key = layout_.key_at(sheet_, row, column);
            if (key.empty() || key == sheet_.text(layout_.header, column)) continue;
            rows_.emplace(loosely(key), std::pair(row, key));
            claims_.try_emplace(row);
        }
    }
    if (claims_.empty()) refuse("lists no student with an id.");
}

void Gradebook::choose_column(const std::string& wanted, const std::string& title) {
    std::vector<GradebookLayout::Column> graded;
    std::vector<GradebookLayout::Column> named;
    const std::string name = as_title(wanted.empty() ? title : wanted);
    for (const GradebookLayout::Column& column : layout_.columns) {
        if (column.takes_grades) graded.push_back(column);
        const bool has_name =
            as_title(column.title) == name || as_title(sheet_.text(layout_.header, column.index)) == name;
        const bool is_identity =
            std::ranges::count(layout_.keys, column.index) + std::ranges::count(layout_.names, column.index) >
            0;
        if (has_name && !name.empty() && !is_identity) named.push_back(column);
    }
    // Their columns are assignments, and one with another title is another assignment.
    const bool has_titles = layout_.platform == Platform::canvas || layout_.platform == Platform::blackboard;
    const bool takes_any = named.empty() && wanted.empty() && (name.empty() || !has_titles);
    const std::vector<GradebookLayout::Column>& choice = takes_any ? graded : named;
    if (choice.size() == 1) {
        column_ = choice.front();
    } else if (!graded.empty() || !wanted.empty()) {
        std::string list;
        for (const GradebookLayout::Column& column : graded.empty() ? layout_.columns : graded)
            list += "\n    " + one_line(sheet_.text(layout_.header, column.index));
        if (choice.empty() && wanted.empty())
            refuse(
                fmt::format("has no column called \"{}\", the rubric's title. Create that assignment and "
                            "export again, or name one of these with --column:{}",
                            title, list));
        refuse(choice.empty() ? fmt::format("has no column for grades called \"{}\". It has:{}", wanted, list)
                              : "has several columns that could be meant. Name one with --column:" + list);
    } else if (layout_.platform == Platform::moodle) {
        refuse(
            "has no maximum grade. Have the assignment graded in points, not on a scale, and download it "
            "again.");
    } else if (layout_.platform == Platform::blackboard) {
        refuse("has no column for grades. Create one in the Grade Center, and download it again.");
    } else {
        column_ = {.index = layout_.columns.size(), .title = new_title};
        column_is_new_ = true;
    }
}

// Canvas makes an assignment of a column that it does not know.
void Gradebook::add_column() {
    for (const auto& [row, claims] : claims_) column_.index = std::max(column_.index, sheet_.width(row));
    for (std::size_t row = layout_.header + 1; row < sheet_.rows(); ++row) {
        if (sheet_.width(row) > 1 && sheet_.width(row) <= column_.index) sheet_.set(row, column_.index, "");
    }
    sheet_.set(layout_.header, column_.index, column_.title);
    if (layout_.points_row) sheet_.set(*layout_.points_row, column_.index, grade_for(rubric_most_));
}

void Gradebook::read_full_marks() {
    char mark = decimal_mark_in(column_.most);
    for (const GradebookLayout::Column& column : layout_.columns) {
        if (!column.takes_grades && column.most.empty()) continue;
        if (mark == 0) mark = decimal_mark_in(column.most);
        for (const auto& [row, claims] : claims_) {
            if (mark == 0) mark = decimal_mark_in(sheet_.text(row, column.index));
        }
    }
    decimal_mark_ = mark != 0 ? mark : sheet_.separator() == ';' ? ',' : '.';

    if (column_.most.empty()) return;
    const bool is_unclear = mark == 0 && column_.most.find_first_of(".,") != nowhere;
    if (!is_number(column_.most) || is_unclear || column_.most.size() > 20) {
        refuse(
            fmt::format("gives \"{}\" as the full marks of {}. Write them as a plain number, such as 1000.",
                        one_line(column_.most), one_line(column_.title)));
    }
    std::string number = "0" + column_.most;
    std::erase_if(number, [&](char letter) { return letter < '0' && letter != decimal_mark_; });
    std::ranges::replace(number, ',', '.');
    if (const double most = std::stod(number); most > 0) most_ = most;
}

std::vector<std::size_t> Gradebook::rows_of(const std::string& id) const {
    std::set<std::size_t> loose;
    std::set<std::size_t> exact;
    const auto [first, last] = rows_.equal_range(loosely(id));
    for (auto entry = first; entry != last; ++entry)
        (entry->second.second == id ? exact : loose).insert(entry->second.first);
    const std::set<std::size_t>& found = exact.empty() ? loose : exact;
    return {found.begin(), found.end()};
}

void Gradebook::add(const Student& student, std::optional<double> total) {
    const std::string label = label_of(student.id, student.name);
    const std::vector<std::size_t> rows = rows_of(student.id);
    // A student in two sections may have two rows.
    const auto is_first_ones = [&](std::size_t row) {
        const auto own_key = [&](std::size_t at) { return layout_.key_at(sheet_, at, layout_.keys.front()); };
        return own_key(row) == own_key(rows.front());
    };
    if (rows.empty()) {
        unmatched_.push_back(label);
    } else if (!std::ranges::all_of(rows, is_first_ones)) {
        unclear_.push_back(label);
    } else {
        for (const std::size_t row : rows) claims_[row].push_back({label, total});
    }
}

std::string Gradebook::grade_for(double total) const {
    if (scale_ && most_ && rubric_most_ > 0) total = total * *most_ / rubric_most_;
    std::string grade = spelled(std::round(without_noise(100 * total)) / 100);
    std::ranges::replace(grade, '.', decimal_mark_);
    return grade;
}

std::string Gradebook::label_at(std::size_t row) const {
    std::vector<std::string> parts;
    parts.reserve(layout_.names.size());
    for (const std::size_t column : layout_.names) parts.push_back(sheet_.text(row, column));
    return label_of(layout_.key_at(sheet_, row, layout_.keys.front()), joined(parts, " "));
}

std::vector<Notice> Gradebook::cautions() const {
    std::vector<Notice> notices;
    if (most_ && *most_ != rubric_most_) {
        notices.push_back(
            {fmt::format("The gradebook's column is out of {} and the exercises are out of {}, {}.",
                         spelled(most_), spelled(rubric_most_),
                         scale_ ? "so its grades are scaled. `scale = false` in the rubric stops that"
                                : "and its grades are not scaled")});
    }
    const bool is_picky = layout_.platform == Platform::canvas || layout_.platform == Platform::moodle;
    if (is_picky && (sheet_.is_wide() || sheet_.separator() == '\t' || layout_.header > 0)) {
        notices.push_back(
            {fmt::format("The gradebook keeps the form in which you saved it. Before you upload it to {}, "
                         "save it as CSV in UTF-8, with the header in the first row.",
                         name_of(layout_.platform))});
    }
    return notices;
}

Gradebook::Filled Gradebook::fill() {
    Notice absent{"In the gradebook, but with no submission. Their cells are unchanged:"};
    Notice unjudged{"Not judged, so their cells in the gradebook are unchanged:"};
    Notice excused{"Excused in the gradebook, and left so:"};
    Notice replaced{"These had another grade in the gradebook, which is replaced:"};
    int count = 0;
    for (const auto& [row, claims] : claims_) {
        const std::string before = sheet_.text(row, column_.index);
        if (claims.empty()) {
            absent.students.push_back(label_at(row));
        } else if (claims.size() > 1) {
            for (const Claim& claim : claims) unclear_.push_back(claim.student);
        } else if (folded(before) == "ex") {
            excused.students.push_back(label_at(row));
        } else if (const std::optional<double> total = claims[0].total) {
            const std::string grade = grade_for(*total);
            const auto value_of = [](std::string text) {
                std::ranges::replace(text, ',', '.');
                return std::strtod(text.c_str(), nullptr);
            };
            if (is_number(before) && value_of(before) != value_of(grade))
                replaced.students.push_back(fmt::format("{}, {} → {}", label_at(row), before, grade));
            sheet_.set(row, column_.index, grade);
            ++count;
        } else {
            unjudged.students.push_back(label_at(row));
        }
    }

    Filled filled{sheet_.bytes(),
                  fmt::format("{} in {}\"{}\"", counted(count, "grade"),
                              column_is_new_ ? "the new column " : "", one_line(column_.title)),
                  cautions()};
    const Notice unmatched{"No row of the gradebook has these ids, so enter their grades yourself:",
                           unmatched_};
    const Notice unclear{
        "It is unclear which row of the gradebook is theirs, so enter their grades yourself:", unclear_};
    for (const Notice& notice : {unmatched, unclear, unjudged, absent, excused, replaced}) {
        if (!notice.students.empty()) filled.notices.push_back(notice);
    }
    return filled;
}

}  // namespace warpbook::grader
