#include <algorithm>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "book/starter.hpp"
#include "cli/commands.hpp"
#include "cli/workbook.hpp"
#include "judge/answer_text.hpp"

namespace warpbook::cli {
namespace {

// Edits the list as text, so that its comments and layout stay.
void rewrite(const Exercise& exercise, const std::string& fingerprint) {
    const std::string text = read_file(exercise.list()).value_or("");
    const auto pieces = split(text, '\n');
    Words lines(pieces.begin(), pieces.end());
    const auto starting = [](const std::string& start) {
        return [start](const std::string& line) { return line.starts_with(start); };
    };

    const std::string name_line = "name = \"" + exercise.name + "\"";
    const auto name = std::ranges::find_if(lines, starting(name_line));
    if (name == lines.end())
        throw Error(shown(exercise.list()) + " has no line that starts with " + name_line + ".");
    const auto is_heading = starting("[[exercise]]");
    const auto first = std::find_if(std::make_reverse_iterator(name), lines.rend(), is_heading).base();
    const auto last = std::find_if(name, lines.end(), is_heading);

    const std::string entry = "fingerprint = \"" + fingerprint + "\"";
    if (const auto old = std::find_if(first, last, starting("fingerprint")); old != last) {
        old->replace(0, old->find('"', old->find('"') + 1) + 1, entry);
    } else {
        lines.insert(name + 1, entry);
    }
    write_file(exercise.list(), joined(lines, "\n") + '\n');
}

}  // namespace

int fingerprint(const Words& exercises) {
    const book::Book book = book::read_book(working_copy());
    bool changed = false;
    for (const Exercise* exercise : book.find_all(exercises)) {
        for (const fs::path& file : exercise->files()) {
            if (!toolchain::try_read_source(file))
                throw Error("Cannot read a starter from " + shown(file) + ".");
        }
        Exercise renewed = *exercise;
        renewed.fingerprint = judge::present_fingerprint(*exercise).value_or("");
        if (renewed.fingerprint == exercise->fingerprint) continue;
        rewrite(*exercise, renewed.fingerprint);
        book::keep_starter(renewed);
        say(exercise->id() + ": " + renewed.fingerprint);
        changed = true;
    }
    if (!changed) say("The fingerprints are up to date.");
    return 0;
}

}  // namespace warpbook::cli
