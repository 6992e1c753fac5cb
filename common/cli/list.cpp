#include "base/strings.hpp"
#include "cli/commands.hpp"
#include "cli/workbook.hpp"

namespace warpbook::cli {
namespace {

using report::Ink;

report::Span sign_of(Standing standing) {
    if (standing == Standing::done) return {"✓ ", Ink::green};
    return standing == Standing::in_progress ? report::Span{"● ", Ink::yellow}
                                             : report::Span{"○ ", Ink::faint};
}

}  // namespace

int list(const Words& exercises) {
    const Workbook workbook;
    const std::vector<const Exercise*> chosen = workbook.book().find_all(exercises);
    const Exercise* next = workbook.next_unfinished();
    std::size_t name_width = 0;
    for (const Exercise* exercise : chosen) name_width = std::max(name_width, exercise->name.size());

    report::Page page = page_for(Stream::out);
    std::string chapter;
    const Exercise* unchecked = nullptr;
    for (const Exercise* exercise : chosen) {
        if (exercise->chapter != chapter) {
            chapter = exercise->chapter;
            page.gap();
            page.line({{chapter, Ink::bold}, {"  " + exercise->chapter_title}}, 0);
        }
        const bool awaits_recheck = workbook.awaits_recheck(*exercise);
        if (awaits_recheck && unchecked == nullptr) unchecked = exercise;
        page.line({{exercise == next ? "→ " : "  ", Ink::cyan},
                   sign_of(workbook.standing(*exercise)),
                   {exercise->name + std::string(name_width + 2 - exercise->name.size(), ' ')},
                   awaits_recheck ? report::Span{"not checked since its check changed", Ink::yellow}
                                  : report::Span{exercise->summary, Ink::faint}},
                  0);
    }
    page.gap();
    page.line({sign_of(Standing::done),
               {"done   "},
               sign_of(Standing::in_progress),
               {"in progress   "},
               sign_of(Standing::untouched),
               {"not started"}});
    page.gap();
    if (unchecked != nullptr) {
        page.paragraph("A pass keeps its tick when its check or a header changes. To check one again, run " +
                       command_line("check " + unchecked->name) + ".");
        page.gap();
    }
    page.paragraph(workbook.tally() + ". " +
                   (next != nullptr ? "Next: " + how_to_start(*next) + "." : all_done));
    print(page);
    return 0;
}

}  // namespace warpbook::cli
