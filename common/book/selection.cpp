#include "book/selection.hpp"

#include <algorithm>
#include <array>

#include "base/strings.hpp"
#include "book/needed_files.hpp"
#include "book/routes.hpp"

namespace warpbook::book {
namespace {

constexpr std::array students_manual{
    "commands.md",    "estimates.md", "pages.md", "installing.md", "libraries.md", "mistakes.md", "octave.md",
    "performance.md", "pytorch.md",   "setup.md", "simulator.md",  "streams.md",   "hopper.md"};
constexpr std::array makers_manual{"architecture.md", "confinement.md", "instructors.md",
                                   "site.md",         "testing.md",     "writing-an-exercise.md"};
constexpr std::array makers_parts{".ci",
                                  ".clang-format",
                                  ".clang-tidy",
                                  "mypy.ini",
                                  "ruff.toml",
                                  "CHANGELOG.md",
                                  "CONTRIBUTING.md",
                                  "checks/grader",
                                  "common/authoring/template",
                                  "common/simulator/benchmark",
                                  "common/simulator/estimate/validation",
                                  "solutions"};
constexpr std::array source_endings{".awk", ".build", ".cpp", ".css", ".cu",  ".cuh", ".h",
                                    ".hpp", ".in",    ".js",  ".m",   ".map", ".py",  ".sh"};

// For those who make the book or the tool. Test programs are often close to a solution.
bool is_for_makers(const fs::path& path) {
    const fs::path top = *path.begin();
    const fs::path name = path.filename();
    return std::ranges::count(makers_parts, path) > 0 || (top == "chapters" && name == "solution") ||
           (top == "checks" && name == "answers") || (top == "common" && name == "tests") ||
           (path.parent_path() == "docs" && std::ranges::count(makers_manual, name) > 0);
}

bool is_tools_source(const fs::path& path) {
    return std::ranges::count(source_endings, path.extension()) > 0 ||
           path.parent_path() == "common/report/record/cards" || path == "common/authoring/site/book.toml" ||
           path == "common/book/handout_workflow.yml" || path == "common/setup/help.txt" ||
           path == "common/setup/needs.txt";
}

std::string between(std::string_view line, std::string_view before, std::string_view after) {
    if (!line.starts_with(before)) return "";
    line.remove_prefix(before.size());
    return std::string(line.substr(0, line.find(after)));
}

}  // namespace

CopySelection::CopySelection(const Book& book, const CopyOptions& options)
    : book_(book),
      with_solutions_(options.with_solutions),
      exercises_(book.find_all(options.only)),
      needed_(needed_files(book, exercises_, options.with_solutions || options.is_for_autograder)) {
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
        for (const std::string& file : exercise.other_files) {
            others_.insert(chapter / file);
            if (!needs(chapter / file)) others_.insert(solutions / file);
        }
        others_.insert(
            {checks / "data" / name, checks / "hidden/data" / name, checks / "hidden" / (name + ".cpp")});
        others_.insert({checks / (name + ".cpp"), checks / "answers" / (name + ".toml"),
                        checks / "answers/mutants.toml"});
    }
    // Whoever chooses the exercises has chosen the route.
    (options.only.empty() ? needed_ : others_).insert(routes_file);
    // A book without checks gets the tool's, but only for its own chapters.
    const std::vector<std::string> own = chapters_of(book.root);
    for (const std::string& chapter : chapters_of(checks_root(book.root))) {
        if (std::ranges::count(own, chapter) == 0) others_.insert("checks" / fs::path(chapter));
    }
    // The example class has answers to exercises that may not have been chosen.
    if (!others_.empty()) others_.insert({"checks/grader", "common/grader/tests"});
}

bool CopySelection::is_private(const fs::path& path) const {
    const fs::path top = *path.begin();
    const fs::path place = (top == "checks" ? checks_root(book_.root) : book_.root) / path;
    std::error_code missing;
    if (needs(path) || !fs::exists(place, missing)) return false;
    if (top == "chapters" || top == "checks") return true;
    if (fs::is_directory(place, missing)) return false;
    if (top == "docs")
        return std::ranges::count(students_manual, path.filename()) == 0 &&
               !(path.parent_path() == "docs/figures" && path.extension() == ".svg");
    return top == "common" && !is_tools_source(path);
}

bool CopySelection::leaves_out(fs::path path) const {
    if (!path.has_filename()) path = path.parent_path();
    if (!path.has_relative_path()) return false;
    if (is_handout() && is_private(path)) return true;
    // Another chapter's header may be needed, and then its folder holds nothing else.
    for (const bool is_needed = needs(path); path.has_relative_path(); path = path.parent_path()) {
        if ((!is_needed && others_.contains(path)) || (is_handout() && is_for_makers(path))) return true;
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
