#include "grader/intake/gradebook_layout.hpp"

#include <algorithm>
#include <array>

#include "base/strings.hpp"
#include "base/unicode.hpp"

namespace warpbook::grader {
namespace {

using Headings = std::initializer_list<std::string_view>;

constexpr std::string_view digits = "0123456789";
constexpr std::size_t deepest_header = 20;  // People put titles and notes above it.

bool is_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of(digits) == nowhere;
}

// "Participant " for "Participant 12".
std::string_view before_number(std::string_view text) {
    return text.substr(0, text.find_last_not_of(digits) + 1);
}

// One row, taken for the header.
class Header {
public:
    Header(const formats::Sheet& sheet, std::size_t row) : sheet_(sheet), row_(row) {
        for (std::size_t column = 0; column < sheet.width(row); ++column)
            cells_.push_back(folded(sheet.text(row, column)));
    }

    // "Homework 1 (4711)"
    std::optional<GradebookLayout> canvas() const {
        if (!has({"id"})) return std::nullopt;
        GradebookLayout layout = start(Platform::canvas, {"id", "sis user id", "sis login id"});
        for (GradebookLayout::Column& column : layout.columns) {
            const std::size_t open = column.title.rfind('(');
            column.takes_grades = open != nowhere && column.title.ends_with(')') &&
                                  is_digits(column.title.substr(open + 1, column.title.size() - open - 2));
            if (column.takes_grades) column.title = std::string(trimmed(column.title.substr(0, open)));
        }
        const bool has_work = std::ranges::any_of(layout.columns, &GradebookLayout::Column::takes_grades);
        if (layout.keys.size() == 1 && !(has({"student", "lastname"}) && (has_work || has({"section"}))))
            return std::nullopt;

        // The full marks stand in a row with no id.
        for (std::size_t row = row_ + 1; row < sheet_.rows() && !layout.points_row; ++row) {
            const auto shows_points = [&](const GradebookLayout::Column& column) {
                const std::string text = folded(sheet_.text(row, column.index));
                return text == "points possible" || text == "(read only)";
            };
            if (sheet_.text(row, layout.keys[0]).empty() && std::ranges::any_of(layout.columns, shows_points))
                layout.points_row = row;
        }
        for (GradebookLayout::Column& column : layout.columns) {
            if (layout.points_row) column.most = sheet_.text(*layout.points_row, column.index);
            if (column.most.starts_with('(')) column.takes_grades = false;  // "(read only)"
        }
        return layout;
    }

    // "Quiz 3 [Total Pts: 10 Score] |664617"
    std::optional<GradebookLayout> blackboard() const {
        GradebookLayout layout = start(Platform::blackboard, {"username", "student id"});
        bool has_column_id = false;
        for (GradebookLayout::Column& column : layout.columns) {
            const std::string heading = column.title;
            const std::size_t bar = heading.rfind('|');
            if (bar == nowhere || !is_digits(trimmed(heading.substr(bar + 1)))) continue;
            has_column_id = true;
            const std::size_t open = std::min(heading.rfind('[', bar), bar);
            const std::string points = heading.substr(open, bar - open);
            const std::size_t first = std::min(points.find_first_of(digits), points.size());
            column.title = std::string(trimmed(heading.substr(0, open)));
            column.most = points.substr(first, points.find_last_of(digits) + 1 - first);
            column.takes_grades = !contains(folded(points), "up to");  // A calculated total.
        }
        if (!has_column_id) {
            return has({"username"}) && has({"last access", "availability"}) ? std::optional(layout)
                                                                             : std::nullopt;
        }
        if (!has({"username"})) {
            // In any language, the last name, the first name and the user name come first.
            if (cells_.size() < 4 || layout.columns[2].takes_grades) return std::nullopt;
            layout.keys = {2};
            layout.names = {1, 0};
        }
        return layout;
    }

    std::optional<GradebookLayout> moodle() const {
        if (!has({"identifier"}) || !has({"grade"})) return std::nullopt;
        GradebookLayout layout =
            start(Platform::moodle, {"identifier", "id number", "username", "email address"});
        GradebookLayout::Column& grade = layout.columns[all({"grade"}).front()];
        grade.takes_grades = !has({"scale"});
        for (const std::size_t most : all({"maximum grade"})) {
            for (std::size_t row = row_ + 1; row < sheet_.rows() && grade.most.empty(); ++row)
                grade.most = sheet_.text(row, most);
        }
        return layout;
    }

    // In any language, the first column numbers the participants, and the grade stands just before a column
    // with the same maximum in every row.
    std::optional<GradebookLayout> translated_moodle() const {
        constexpr std::size_t fewest_columns = 5;
        std::vector<std::size_t> rows;
        for (std::size_t row = row_ + 1; row < sheet_.rows(); ++row) {
            const std::string first = sheet_.text(row, 0);
            if (first.empty() || sheet_.width(row) < fewest_columns) continue;
            const std::string_view word = before_number(first);
            const bool numbered = !word.empty() && word != first && word.find_first_of(digits) == nowhere;
            if (rows.empty() && !numbered) return std::nullopt;
            if (numbered) rows.push_back(row);
        }
        if (rows.empty() || cells_.size() < fewest_columns || cells_[0].empty()) return std::nullopt;

        GradebookLayout layout = start(Platform::moodle, {});
        layout.keys = {0};
        layout.names = {1};
        for (std::size_t most = cells_.size() - 1; most > 1; --most) {
            const std::string maximum = sheet_.text(rows[0], most);
            const auto fits = [&](std::size_t row) {
                const std::string grade = sheet_.text(row, most - 1);
                return sheet_.text(row, most) == maximum && (grade.empty() || is_number(grade));
            };
            if (!is_number(maximum) || !std::ranges::all_of(rows, fits)) continue;
            layout.columns[most - 1].most = maximum;
            layout.columns[most - 1].takes_grades = true;
            break;
        }
        return layout;
    }

    // The instructor's own list. Canvas's and Moodle's downloads have numbers that are no student ids.
    std::optional<GradebookLayout> plain(Platform download) const {
        const bool own_numbers = download == Platform::canvas || download == Platform::moodle;
        GradebookLayout layout =
            own_numbers ? start(Platform::plain, {"id"})
                        : start(Platform::plain, {"id", "sid", "student id", "username", "login", "email"});
        if (layout.keys.empty()) return std::nullopt;
        bool has_numbers = false;
        for (std::size_t row = row_ + 1; row < sheet_.rows() && !has_numbers; ++row)
            has_numbers = is_number(layout.key_at(sheet_, row, layout.keys[0]));
        if (own_numbers && !has_numbers) return std::nullopt;
        for (const std::size_t column : all({"grade", "score", "points"}))
            layout.columns[column].takes_grades = true;
        return layout;
    }

private:
    std::vector<std::size_t> all(Headings names) const {
        std::vector<std::size_t> columns;
        for (const std::string_view name : names) {
            const auto found = std::ranges::find(cells_, name);
            if (found != cells_.end()) columns.push_back(found - cells_.begin());
        }
        return columns;
    }

    bool has(Headings names) const { return !all(names).empty(); }

    GradebookLayout start(Platform platform, Headings keys) const {
        GradebookLayout layout{
            platform, row_, all(keys),
            all({"name", "full name", "first name", "last name", "firstname", "lastname", "student"})};
        for (std::size_t column = 0; column < cells_.size(); ++column)
            layout.columns.push_back({column, sheet_.text(row_, column)});
        return layout;
    }

    const formats::Sheet& sheet_;
    std::size_t row_;
    std::vector<std::string> cells_{};
};

template <class Reading>
std::optional<GradebookLayout> first_fit(formats::Sheet& sheet, Reading read) {
    for (const char separator : {',', ';', '\t'}) {
        sheet.split_at(separator);
        for (std::size_t row = 0; row < std::min(sheet.rows(), deepest_header); ++row) {
            if (auto layout = read(Header(sheet, row))) return layout;
        }
    }
    return std::nullopt;
}

}  // namespace

std::string GradebookLayout::key_at(const formats::Sheet& sheet, std::size_t row, std::size_t column) const {
    std::string key = sheet.text(row, column);
    // Two ways to make a spreadsheet keep leading zeros.
    if (key.starts_with('\'')) key.erase(0, 1);
    if (key.size() >= 3 && key.starts_with("=\"") && key.ends_with('"')) key = key.substr(2, key.size() - 3);
    if (key.ends_with(".0") && is_digits(key.substr(0, key.size() - 2))) key.resize(key.size() - 2);
    if (platform == Platform::moodle && column == keys.front()) key.erase(0, before_number(key).size());
    return key;
}

std::optional<GradebookLayout> recognise(formats::Sheet& sheet, Platform download) {
    const auto exported = first_fit(sheet, [&](const Header& header) {
        std::optional<GradebookLayout> layout = header.canvas();
        if (!layout) layout = header.moodle();
        if (!layout) layout = header.blackboard();
        if (!layout && download == Platform::moodle) layout = header.translated_moodle();
        return layout;
    });
    return exported ? exported
                    : first_fit(sheet, [&](const Header& header) { return header.plain(download); });
}

bool is_number(std::string_view text) {
    return text.find_first_of(digits) != nowhere && text.find_first_not_of("0123456789., ") == nowhere;
}

}  // namespace warpbook::grader
