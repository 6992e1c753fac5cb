// `warpbook author new` and `warpbook author test`.
#include <fmt/format.h>

#include <algorithm>

#include "authoring/new_exercise.hpp"
#include "base/errors.hpp"
#include "base/installation.hpp"
#include "cli/commands.hpp"
#include "cli/workbook.hpp"

namespace warpbook::cli {

int author_new(const authoring::ExerciseWish& wish) {
    // Outside any book, it starts one here.
    const fs::path root = book::book_around().value_or(fs::current_path());
    if (is_installed_book(root))
        throw Error(
            "This is the installed book. Go to a folder of your own, or make a copy with `warpbook init "
            "DIR`.");
    const authoring::NewExercise made = authoring::write_exercise(root, wish);

    report::Document document = document_for(Stream::out);
    document.paragraph(
        made.id + " is a small exercise that works. Change it into yours:", report::Style::plain, 0);
    document.gap();
    std::size_t width = 0;
    for (const auto& [file, role] : made.files) width = std::max(width, shown(file).size());
    for (const auto& [file, role] : made.files)
        document.whole_line({{fmt::format("{:{}}", shown(file), width + 2), report::Style::cyan}, {role}});
    document.gap();
    document.paragraph("After you change the starter, run " + command_line("fingerprint " + made.id) +
                           ". Prove the exercise with " + command_line("author test " + made.id) + ".",
                       report::Style::plain, 0);
    print(document);
    return 0;
}

int author_test(const authoring::BookTestOptions& options) {
    return authoring::test_book(book::read_book(book::book_root()), options);
}

}  // namespace warpbook::cli
