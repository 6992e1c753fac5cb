#include "cli/checking.hpp"

namespace warpbook::cli {

void show_next_hint(Workbook& workbook, const Exercise& exercise) {
    const int total = static_cast<int>(exercise.hints.size());
    const int seen = workbook.hints_seen(exercise);
    const int last = std::min(seen + 1, total);
    workbook.set_hints_seen(exercise, last);

    report::Page page = page_for(Stream::out);
    for (int index = seen < total ? seen : 0; index < last; ++index) {
        page.heading(
            {{"Hint " + std::to_string(index + 1) + " of " + std::to_string(total), report::Ink::bold}},
            exercise.id());
        page.gap();
        page.paragraph(exercise.hints[index]);
        page.gap();
    }
    if (last < total) {
        page.paragraph("Ask again for the next hint.", report::Ink::faint);
    } else {
        const bool has_solution = fs::exists(exercise.solution());
        page.paragraph("There are no more hints. The lesson is " + shown(exercise.lesson()) +
                           (has_solution ? ", and the solution is " + shown(exercise.solution()) : "") + ".",
                       report::Ink::faint);
    }
    print(page);
}

int hint(const std::string& exercise) {
    Workbook workbook;
    if (const Exercise* chosen =
            exercise.empty() ? workbook.next_unfinished() : &workbook.book().find_one(exercise)) {
        show_next_hint(workbook, *chosen);
    } else {
        say(all_done);
    }
    return 0;
}

}  // namespace warpbook::cli
