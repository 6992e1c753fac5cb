#include "book/book.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/process.hpp"
#include "base/strings.hpp"
#include "book/finding_pattern.hpp"

namespace warpbook::book {
namespace {

using Selection = std::vector<const Exercise*>;

bool is_compiled(const fs::path& file) {
    return file.extension() == ".cu" || file.extension() == ".cpp" || file.extension() == ".c";
}

Exercise read_exercise(Exercise exercise, const formats::TomlTable& entry) {
    exercise.name = entry.text("name");
    if (exercise.name.empty()) entry.refuse("name", "this exercise has no `name`");
    exercise.list_line = entry.line();
    exercise.is_program = entry.flag("program");
    exercise.other_files = entry.texts("files");
    std::erase(exercise.other_files, exercise.name + ".cu");
    if (exercise.is_program && exercise.is_mex) entry.refuse("program", "a MEX file is no program");
    exercise.is_operator = entry.flag("pytorch");
    if (exercise.is_operator && (exercise.is_program || exercise.is_mex))
        entry.refuse("pytorch", "an operator of PyTorch is neither a program nor a MEX file");
    for (const std::string& name : exercise.other_files) {
        if (!exercise.is_program && !exercise.is_operator)
            entry.refuse("files", "only an exercise with `program = true` or `pytorch = true` has `files`");
        const bool is_script = exercise.is_operator && name.ends_with(".py");
        if (contains(name, "/") || name.starts_with('.') ||
            !(is_header(name) || is_compiled(name) || is_script))
            entry.refuse("files",
                         "\"" + name + "\" must name a header or a .cu, .cpp or .c file, with no folder");
        if (std::ranges::count(exercise.other_files, name) > 1)
            entry.refuse("files", "\"" + name + "\" is listed twice");
    }
    exercise.summary = entry.text("summary");
    exercise.fingerprint = entry.text("fingerprint");
    exercise.speed = entry.find<double>("speed");
    exercise.ceiling = entry.text("ceiling");
    if (!exercise.ceiling.empty() && exercise.ceiling != "tensor" && exercise.ceiling != "link")
        entry.refuse("ceiling",
                     "the ceiling of " + exercise.name + R"( must be "tensor" or "link", or be left out.)");
    exercise.slow_starter = entry.flag("slow_starter");
    exercise.why = entry.text("why");
    exercise.takes_picture = entry.flag("takes_picture");
    exercise.hints = entry.texts("hints");
    for (const formats::TomlTable& clue : entry.tables("clues", {"cause", "finding", "says", "advice"}))
        exercise.clues.push_back({kind_or_cause_in(clue), clue.text("says"), clue.required_text("advice")});
    return exercise;
}

void read_chapter(Book& book, const std::string& chapter) {
    Exercise common{.root = book.root, .chapter = chapter, .opens_chapter = true};
    const formats::TomlTable list(common.list(), {"title", "mex", "hopper", "ready_made", "exercise"});
    common.chapter_title = list.find<std::string>("title").value_or(chapter);
    common.is_mex = list.flag("mex");
    common.needs_hopper = list.flag("hopper");
    common.ready_made = list.texts("ready_made");
    const auto entries =
        list.tables("exercise", {"name", "summary", "fingerprint", "hints", "why", "speed", "ceiling",
                                 "slow_starter", "takes_picture", "clues", "program", "pytorch", "files"});
    if (entries.empty()) throw Error(shown(common.list()) + " lists no [[exercise]].");
    for (const formats::TomlTable& entry : entries) {
        book.exercises.push_back(read_exercise(common, entry));
        common.opens_chapter = false;
    }
}

template <class Predicate>
Selection matching(const Book& book, Predicate matches) {
    Selection found;
    for (const Exercise& exercise : book.exercises) {
        if (matches(exercise)) found.push_back(&exercise);
    }
    return found;
}

[[noreturn]] void refuse_as_unclear(const std::string& wanted, const Selection& found) {
    constexpr std::size_t most = 8;
    std::string message = "\"" + wanted + "\" could mean several exercises. Name one of them:";
    for (std::size_t index = 0; index < std::min(found.size(), most); ++index)
        message += "\n    " + found[index]->id();
    throw Error(message + (found.size() > most ? "\n    ..." : ""));
}

// As a shell completes it, "chapters/03-bounds-checks/ragged_tail.cu" means 03-bounds-checks/ragged_tail.
std::string as_id(std::string wanted) {
    if (const std::size_t at = wanted.rfind("chapters/"); at != std::string::npos) wanted.erase(0, at + 9);
    if (wanted.starts_with("./")) wanted.erase(0, 2);
    if (wanted.ends_with(".cu")) wanted.resize(wanted.size() - 3);
    if (wanted.ends_with("/exercises.toml")) wanted.resize(wanted.rfind('/'));
    if (wanted.ends_with('/')) wanted.pop_back();
    return wanted;
}

}  // namespace

std::vector<fs::path> Exercise::files(const fs::path& main) const {
    std::vector<fs::path> all{main};
    for (const std::string& other : other_files) {
        const fs::path beside = main.parent_path() / other;
        all.push_back(stamp_of(beside).empty() ? folder() / other : beside);
    }
    return all;
}

Selection Book::find(const std::string& wanted) const {
    const std::string id = as_id(wanted);
    const std::size_t slash = id.find('/');
    const std::string name = id.substr(slash + 1);
    const auto in_chapter = [&](const Exercise& exercise) {
        return slash == std::string::npos || names_chapter(id.substr(0, slash), exercise.chapter);
    };

    Selection found =
        matching(*this, [&](const Exercise& one) { return in_chapter(one) && one.name == name; });
    if (found.empty() && !id.empty()) {
        found = matching(*this, [&](const Exercise& one) { return names_chapter(id, one.chapter); });
        if (!found.empty() && found.front()->chapter == found.back()->chapter) return found;
    }
    if (found.empty() && !name.empty()) {
        found = matching(*this,
                         [&](const Exercise& one) { return in_chapter(one) && one.name.starts_with(name); });
    }
    if (found.empty())
        throw Error("No exercise or chapter is called \"" + wanted + "\". `warpbook list` shows them all.");
    if (found.size() > 1) refuse_as_unclear(wanted, found);
    return found;
}

Selection Book::find_all(const std::vector<std::string>& wanted) const {
    if (wanted.empty()) return matching(*this, [](const Exercise&) { return true; });
    Selection all;
    for (const std::string& one : wanted) {
        for (const Exercise* exercise : find(one)) {
            if (std::ranges::count(all, exercise) == 0) all.push_back(exercise);
        }
    }
    return all;
}

const Exercise& Book::find_one(const std::string& wanted) const {
    const Selection found = find(wanted);
    if (found.size() > 1) refuse_as_unclear(wanted, found);
    return *found.front();
}

std::optional<fs::path> book_around(const fs::path& folder) {
    if (const fs::path chosen = variable("WARPBOOK_BOOK"); !chosen.empty())
        return tidied(fs::weakly_canonical(fs::absolute(chosen)));
    for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
        if (!chapters_of(above).empty()) return above;
    }
    return std::nullopt;
}

fs::path book_root(const fs::path& folder) {
    return book_around(folder).value_or(installation().source_root);
}

bool names_chapter(const std::string& wanted, const std::string& chapter) {
    if (wanted.size() == 1) return chapter.starts_with("0" + wanted);
    return chapter.starts_with(wanted) || chapter.substr(chapter.find('-') + 1) == wanted;
}

std::vector<std::string> chapters_of(const fs::path& root) {
    std::vector<std::string> chapters;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(root / "chapters", error)) {
        if (fs::exists(entry.path() / "exercises.toml", error)) chapters.push_back(entry.path().filename());
    }
    std::ranges::sort(chapters);
    return chapters;
}

std::string fingerprint_of(std::string_view text) {
    return digest_of(text.substr(0, text.find_last_not_of('\n') + 1));
}

fs::path checks_root(const fs::path& book) {
    return stamp_of(book / "checks").empty() ? installation().source_root : book;
}

Book read_book(const fs::path& root) {
    const std::vector<std::string> chapters = chapters_of(root);
    if (chapters.empty())
        throw Error(shown(root) + " is no book: no folder in its chapters/ has an exercises.toml.");
    Book book{root};
    for (const std::string& chapter : chapters) read_chapter(book, chapter);
    return book;
}

}  // namespace warpbook::book
