#include "cli/checking.hpp"

namespace warpbook::cli {

void show_next_hint(Workbook& workbook, const Exercise& exercise) {
    const int total = static_cast<int>(exercise.hints.size());
    const int seen = workbook.hints_seen(exercise);
    const int last = std::min(seen + 1, total);
    workbook.set_hints_seen(exercise, last);

    report::Document document = document_for(Stream::out);
    for (int index = seen < total ? seen : 0; index < last; ++index) {
        document.heading(
            {{"Hint " + std::to_string(index + 1) + " of " + std::to_string(total), report::Style::bold}},
            exercise.id());
        document.gap();
        document.paragraph(exercise.hints[index]);
        document.gap();
    }
    if (last < total) {
        document.paragraph("Ask again for the next hint.", report::Style::faint);
    } else {
        const bool has_solution = fs::exists(exercise.solution());
        document.paragraph("There are no more hints. The lesson is " + shown(exercise.lesson()) +
                               (has_solution ? ", and the solution is " + shown(exercise.solution()) : "") +
                               ".",
                           report::Style::faint);
    }
    print(document);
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
