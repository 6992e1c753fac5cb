#include "book/selection.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace warpbook::book {
namespace {

bool gives_answers_away(const fs::path& path) {
    const fs::path top = *path.begin();
    return top == "solutions" || (top == "chapters" && path.filename() == "solution") ||
           (top == "checks" && path.filename() == "answers") || path == "checks/grader" ||
           path == "common/grader/tests";
}

std::string between(std::string_view line, std::string_view before, std::string_view after) {
    if (!line.starts_with(before)) return "";
    line.remove_prefix(before.size());
    return std::string(line.substr(0, line.find(after)));
}

}  // namespace

CopySelection::CopySelection(const Book& book, const CopyOptions& options)
    : book_(book), with_solutions_(options.with_solutions), exercises_(book.find_all(options.only)) {
    for (const Exercise& exercise : book.exercises) {
        if (std::ranges::count(exercises_, &exercise) > 0) continue;
        const std::string& name = exercise.name;
        const fs::path chapter = "chapters" / fs::path(exercise.chapter);
        const fs::path checks = "checks" / fs::path(exercise.chapter);
        const fs::path solutions = "solutions" / fs::path(exercise.chapter);
        if (std::ranges::count(exercises_, exercise.chapter, &Exercise::chapter) == 0)
            others_.insert({chapter, checks, solutions});
        for (const fs::path& folder : {chapter, chapter / "solution", solutions})
            others_.insert({folder / (name + ".cu"), folder / (name + "_tuned.cu")});
        others_.insert({checks / (name + ".cpp"), checks / "answers" / (name + ".toml"),
                        checks / "answers/mutants.toml"});
    }
    // A book without checks gets the tool's, but only for its own chapters.
    const std::vector<std::string> own = chapters_of(book.root);
    for (const std::string& chapter : chapters_of(checks_root(book.root))) {
        if (std::ranges::count(own, chapter) == 0) others_.insert("checks" / fs::path(chapter));
    }
    // The example class has answers to exercises that may not have been chosen.
    if (!others_.empty()) others_.insert({"checks/grader", "common/grader/tests"});
}

bool CopySelection::leaves_out(fs::path path) const {
    for (; path.has_relative_path(); path = path.parent_path()) {
        if (others_.contains(path) || (!with_solutions_ && gives_answers_away(path))) return true;
    }
    return false;
}

std::string CopySelection::list(const std::string& chapter, const std::string& text) const {
    std::string kept;
    bool keeps = true;
    int number = 0;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        for (const Exercise& exercise : book_.exercises) {
            if (exercise.list_line == number && exercise.chapter == chapter)
                keeps = std::ranges::count(exercises_, &exercise) > 0;
        }
        if (keeps) kept.append(line).append("\n");
    }
    return kept;
}

std::string CopySelection::page(const std::string& original, const fs::path& folder) const {
    std::string text = original;
    const auto is_gone = [&](const std::string& target) {
        return leaves_out((folder / target).lexically_normal());
    };
    for (std::size_t middle = text.find("]("); middle != nowhere; middle = text.find("](", middle + 1)) {
        const std::size_t start = text.rfind('[', middle);
        const std::size_t end = text.find(')', middle);
        if (start == nowhere || end == nowhere) continue;
        if (!is_gone(text.substr(middle + 2, std::min(end, text.find('#', middle)) - middle - 2))) continue;
        text.replace(middle, end + 1 - middle,
                     with_solutions_ ? " (not in this copy)" : " (not in this handout)");
        text.erase(start, 1);
    }
    for (const std::string_view line : split(original, '\n')) {
        const std::string_view marker = trimmed(line);
        if (is_gone(between(marker, "<!-- from ", " -->")) ||
            is_gone(between(marker, "<!-- verdict of ", ":") + ".cu"))
            text = replaced(text, std::string(line) + '\n', "");
    }
    return text;
}

}  // namespace warpbook::book
