#include "grader/intake/class_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <regex>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/unicode.hpp"
#include "grader/intake/gradebook_layout.hpp"

namespace warpbook::grader {
namespace {

using ColumnNames = std::vector<std::string_view>;

constexpr std::size_t deepest_roster_header = 20;

const ColumnNames group_columns{"group", "group name", "team", "team name"};
const ColumnNames user_columns{"github username", "gitlab username", "github", "gitlab",
                               "username",        "user name",       "user",   "login",
                               "login id",        "folder"};

ColumnNames id_columns(Platform download) {
    if (download == Platform::canvas) return {"canvas user id", "id"};
    if (download == Platform::blackboard) return {"username", "user name", "id"};
    return {"student id", "studentid",      "sid",  "id", "identifier", "roster identifier", "id number",
            "user id",    "canvas user id", "email"};
}

std::vector<std::string> headings_in(const formats::Sheet& sheet, std::size_t row) {
    std::vector<std::string> headings;
    headings.reserve(sheet.width(row));
    for (std::size_t column = 0; column < sheet.width(row); ++column)
        headings.push_back(replaced(folded(sheet.text(row, column)), "_", " "));
    return headings;
}

// `nowhere`, which is past the end of every row, if there is none.
std::size_t column_called(const std::vector<std::string>& headings, const ColumnNames& names) {
    for (const std::string_view name : names) {
        if (const auto found = std::ranges::find(headings, name); found != headings.end())
            return found - headings.begin();
    }
    return nowhere;
}

std::vector<std::string> words_of_name(std::string_view name) {
    std::string text = as_in_a_file_name(name);
    std::ranges::replace_if(
        text, [](unsigned char byte) { return std::ispunct(byte) != 0; }, ' ');
    std::vector<std::string> words;
    for (const std::string_view word : split(text, ' ')) {
        if (!word.empty()) words.emplace_back(word);
    }
    std::ranges::sort(words);
    return words;
}

std::optional<ClassList> roster_from(const formats::Sheet& sheet, std::size_t header, Platform download) {
    const std::vector<std::string> headings = headings_in(sheet, header);
    const std::size_t id = column_called(headings, id_columns(download));
    const std::size_t user = column_called(headings, user_columns);
    const std::size_t group = column_called(headings, group_columns);
    const std::size_t name = column_called(headings, {"name", "full name", "student", "student name"});
    const bool needs_ids = download == Platform::canvas || download == Platform::moodle;
    if ((id == nowhere && (needs_ids || user == nowhere || group == nowhere)) ||
        (user == nowhere && group == nowhere))
        return std::nullopt;

    ClassList list;
    const GradebookLayout layout{.platform = download, .keys = {id}};
    for (std::size_t row = header + 1; row < sheet.rows(); ++row) {
        ClassList::Row student{layout.key_at(sheet, row, id), sheet.text(row, name), sheet.text(row, user),
                               sheet.text(row, group)};
        if (student.user.starts_with('@')) student.user.erase(0, 1);
        if (student.id.empty() && !needs_ids) student.id = student.user;
        if (!student.id.empty()) list.rows.push_back(std::move(student));
    }
    return list;
}

}  // namespace

bool ClassList::has_groups() const {
    return std::ranges::any_of(rows, [](const Row& row) { return !row.group.empty(); });
}

ClassList list_in_gradebook(const UserSheet& gradebook, Platform download) {
    if (gradebook.empty() || (download != Platform::canvas && download != Platform::moodle)) return {};
    formats::Sheet sheet = gradebook.read("gradebook");
    const std::optional<GradebookLayout> layout = recognise(sheet, download);
    if (!layout || (layout->platform != download && layout->platform != Platform::plain)) return {};

    ClassList list{gradebook.path(), headings_in(sheet, layout->header)};
    const std::size_t group =
        download == Platform::moodle ? column_called(list.headings, group_columns) : nowhere;
    for (std::size_t row = layout->header + 1; row < sheet.rows(); ++row) {
        ClassList::Row student{.id = layout->key_at(sheet, row, layout->keys.front()),
                               .group = sheet.text(row, group)};
        for (const std::size_t column : layout->names)
            student.name += (student.name.empty() ? "" : " ") + sheet.text(row, column);
        for (std::size_t column = 0; layout->platform == Platform::moodle && column < list.headings.size();
             ++column)
            student.cells.push_back(sheet.text(row, column));
        if (!student.id.empty()) list.rows.push_back(std::move(student));
    }
    return list;
}

ClassList read_roster(const UserSheet& roster, Platform download) {
    if (roster.empty()) return {};
    formats::Sheet sheet = roster.read("roster");
    const auto refusal = [&](std::string_view reason) {
        return Error(fmt::format("The roster {} {}", shown(roster.path()), reason));
    };
    for (const char separator : {',', ';', '\t'}) {
        sheet.split_at(separator);
        for (std::size_t row = 0; row < std::min(sheet.rows(), deepest_roster_header); ++row) {
            std::optional<ClassList> list = roster_from(sheet, row, download);
            if (!list) continue;
            if (const auto open = sheet.unclosed())
                throw refusal(fmt::format("has a quote in row {} that is never closed.", *open + 1));
            if (list->rows.empty()) throw refusal("lists no student.");
            list->file = roster.path();
            return *list;
        }
    }
    throw refusal(
        "has no header row that Warpbook knows. It needs a column called id, and one called username or "
        "group.");
}

std::string as_in_a_file_name(std::string_view name) {
    std::string text;
    for (const char letter : folded(name)) {
        if (contains("&<>\"`|':\\/", {&letter, 1})) continue;
        const bool is_space = letter == '_' || letter == ' ';
        if (!is_space || !text.ends_with(' ')) text += is_space ? ' ' : letter;
    }
    return std::string(trimmed(text));
}

bool names_agree(std::string_view one, std::string_view other) {
    const std::vector<std::string> first = words_of_name(one);
    const std::vector<std::string> second = words_of_name(other);
    return !first.empty() && !second.empty() &&
           (std::ranges::includes(first, second) || std::ranges::includes(second, first));
}

bool sounds_like_a_group(std::string_view name) {
    static const std::regex pattern(
        R"((^|[^a-z])(group|team|gruppe|groupe|grupo|gruppo|groep|grupp|equipo|équipe)([^a-z]|$)|组|グループ|班)");
    return std::regex_search(folded(name), pattern);
}

}  // namespace warpbook::grader
