#include "grader/intake/moodle_lateness.hpp"

#include <algorithm>
#include <regex>

#include "base/strings.hpp"
#include "base/unicode.hpp"
#include "grader/scoring/moment.hpp"

namespace warpbook::grader {
namespace {

constexpr std::size_t longest_cell = 300;

// "submitted for grading - 2 days 3 hours late" is three days begun.
int days_late_in(const std::string& status) {
    static const std::regex late(R"(((?:\d{1,4} [a-z]+ )+)late\b)");
    static const std::regex part(R"((\d+) ([a-z]))");
    std::smatch found;
    if (!std::regex_search(status, found, late)) return 0;
    int days = 0;
    bool has_begun_another = false;
    for (std::sregex_iterator each(found[1].first, found[1].second, part), end; each != end; ++each) {
        const int count = std::stoi(each->str(1));
        const std::string unit = each->str(2);
        days += unit == "y" ? 365 * count : unit == "w" ? 7 * count : unit == "d" ? count : 0;
        has_begun_another = has_begun_another || !contains("ywd", unit);
    }
    return days + (has_begun_another ? 1 : 0);
}

// "monday, 1 march 2027, 5:30 pm" or "monday, march 1, 2027, 17:30", on the course's clock.
Timestamp time_in(const std::string& text) {
    static const std::regex form(
        R"((?:(\d\d?) ([a-z]{3})[a-z]*|([a-z]{3})[a-z]* (\d\d?),) (\d{4}),? (\d\d?):(\d\d)(?: ?([ap])m)?)");
    std::smatch parts;
    if (!std::regex_search(text, parts, form)) {
        const std::optional<Moment> iso = contains(text, ":") ? read_moment(text) : std::nullopt;
        return iso ? Timestamp(iso->wall_clock) : std::nullopt;
    }
    using namespace std::chrono;
    const std::size_t at =
        std::string_view("jan feb mar apr may jun jul aug sep oct nov dec").find(parts.str(2) + parts.str(3));
    if (at == nowhere) return std::nullopt;
    const year_month_day date =
        year(std::stoi(parts[5])) / static_cast<int>(at / 4 + 1) / std::stoi(parts.str(1) + parts.str(4));
    const int hour =
        parts[8].matched ? std::stoi(parts[6]) % 12 + (parts[8] == "p" ? 12 : 0) : std::stoi(parts[6]);
    return date.ok() ? Timestamp(sys_days(date) + hours(hour) + minutes(std::stoi(parts[7]))) : std::nullopt;
}

std::string cell_under(std::string_view heading, const ClassList& worksheet, const ClassList::Row& row) {
    const std::size_t column = std::ranges::find(worksheet.headings, heading) - worksheet.headings.begin();
    return column < row.cells.size() ? folded(row.cells[column].substr(0, longest_cell)) : "";
}

}  // namespace

bool says_when(const ClassList& worksheet) {
    return std::ranges::any_of(worksheet.rows, [&](const ClassList::Row& row) {
        return contains(cell_under("status", worksheet, row), "submitted");
    });
}

void add_moodle_lateness(std::vector<Upload>& uploads, const ClassList& worksheet) {
    std::map<std::string_view, const ClassList::Row*> rows;
    for (const ClassList::Row& row : worksheet.rows) rows.emplace(row.id, &row);
    for (Upload& upload : uploads) {
        for (Person& person : upload.people) {
            const auto found = rows.find(person.id);
            const std::string status =
                found != rows.end() ? cell_under("status", worksheet, *found->second) : "";
            if (!contains(status, "submitted") && !contains(status, "draft")) continue;
            person.days_late = days_late_in(status);
            // Moodle has counted from the end of the extension, which the rubric's `due` knows nothing of.
            if (!contains(status, "extension"))
                person.submitted_at =
                    time_in(cell_under("last modified (submission)", worksheet, *found->second));
        }
    }
}

}  // namespace warpbook::grader
