#include "toolchain/copy.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "report/text.hpp"
#include "toolchain/errors.hpp"
#include "toolchain/starter.hpp"

namespace warpbook::toolchain {
namespace {

// Named, since a checkout also holds builds, progress, and perhaps a class's submissions and grades.
constexpr std::array book_parts{
    ".ci",     ".clang-format",   ".clang-tidy", ".clangd",           ".gitattributes", ".gitignore",
    "LICENSE", "Makefile",        "README.md",   "chapters",          "checks",         "common",
    "docs",    "environment.yml", "meson.build", "meson_options.txt", "solutions"};

// Anything else in a chapter may be somebody's answer: a second try, an editor's backup, a patch.
constexpr std::array lesson_endings{".cuh", ".hpp", ".md", ".png", ".svg", ".toml"};

// The programs that go with a lesson, and what NVIDIA's tools printed about them.
bool is_lesson_material(const fs::path& path) {
    const std::string name = path.filename();
    const fs::path folder = path.parent_path().filename();
    return name == "example.cu" || name == "example_polyval.cu" || name == "example_script.m" ||
           (folder == "drivers" && name.ends_with("_main.cu")) ||
           (folder == "captures" && (name.ends_with(".txt") || name == "capture.sh"));
}

// What an editor, a merge, nvcc or a profiler leaves beside a source.
constexpr std::array leftover_endings{".ncu-rep", ".nsys-rep", ".o", ".orig", ".rej", ".swp"};

bool is_compiled_program(const fs::directory_entry& entry) {
    if (!entry.is_regular_file() || (entry.status().permissions() & fs::perms::owner_exec) == fs::perms::none)
        return false;
    std::string magic(4, '\0');
    std::ifstream(entry.path()).read(magic.data(), std::ssize(magic));
    return magic == "\177ELF";
}

bool gives_answers_away(const fs::path& path) {
    const fs::path top = *path.begin();
    return top == "solutions" || (top == "chapters" && path.filename() == "solution") ||
           (top == "checks" && path.filename() == "answers") || path == "checks/grader/example" ||
           path == "checks/grader/tests";
}

bool is_stray(const fs::path& path, const fs::directory_entry& entry) {
    const std::string name = path.filename();
    if (name.ends_with('~') || name == ".git" || std::ranges::count(leftover_endings, path.extension()) > 0 ||
        is_compiled_program(entry))
        return true;
    if (*path.begin() != "chapters") return false;
    if (name.starts_with('.')) return true;
    if (entry.is_symlink()) return name != "solution";
    return !entry.is_directory() && !is_lesson_material(path) &&
           std::ranges::count(lesson_endings, path.extension()) == 0;
}

bool is_left_out_of_handout(fs::path path) {
    for (; path.has_relative_path(); path = path.parent_path()) {
        if (gives_answers_away(path)) return true;
    }
    return false;
}

// Turns each Markdown link to what a handout lacks into its text. `folder` holds the page.
std::string for_handout(std::string page, const fs::path& folder) {
    for (std::size_t middle = page.find("]("); middle != report::nowhere;
         middle = page.find("](", middle + 1)) {
        const std::size_t start = page.rfind('[', middle);
        const std::size_t end = page.find(')', middle);
        if (start == report::nowhere || end == report::nowhere) continue;
        const std::string target =
            page.substr(middle + 2, std::min(end, page.find('#', middle)) - middle - 2);
        if (!is_left_out_of_handout((folder / target).lexically_normal())) continue;
        page.replace(middle, end + 1 - middle, " (not in this handout)");
        page.erase(start, 1);
    }
    return page;
}

void copy_part(const fs::path& from, const fs::path& to, const fs::path& path, bool with_solutions) {
    const fs::directory_entry entry(from / path);
    if ((!entry.exists() && !entry.is_symlink()) || is_stray(path, entry) ||
        (!with_solutions && gives_answers_away(path)))
        return;
    if (entry.is_symlink()) {
        fs::copy_symlink(entry, to / path);
    } else if (entry.is_directory()) {
        fs::create_directory(to / path);
        for (const fs::directory_entry& child : fs::directory_iterator(entry))
            copy_part(from, to, path / child.path().filename(), with_solutions);
    } else if (entry.is_regular_file()) {
        fs::copy_file(entry, to / path);
        fs::permissions(to / path, fs::perms::owner_write, fs::perm_options::add);
        if (!with_solutions && path.extension() == ".md")
            write_file(to / path, for_handout(read_file(to / path).value_or(""), path.parent_path()));
    }
}

void write_starters(const fs::path& from, const fs::path& to) {
    for (Exercise& exercise : read_book(from).exercises) {
        const std::optional<std::string> starter = find_starter(exercise);
        if (!starter) {
            throw Error(shown(exercise.file()) +
                        " has been changed, and its starter is neither in git's history nor in .warpbook. "
                        "If the changed file is meant as the starter, run `warpbook fingerprint " +
                        exercise.name + "`.");
        }
        exercise.root = to;
        write_file(exercise.file(), *starter);
        write_file(starter_copy(exercise), *starter);  // The copy has no history for `reset` to look in.
    }
}

void require_free(const fs::path& from, const fs::path& to) {
    if (fs::exists(to) && !(fs::is_directory(to) && fs::is_empty(to)))
        throw Error(shown(to) +
                    " is there already, and nothing in it was changed. Name a new or empty folder.");
    const fs::path inside = to.lexically_relative(fs::canonical(from));
    if (std::ranges::count(book_parts, *inside.begin()) > 0)
        throw Error(shown(to) +
                    " lies in a part of the book that would be copied. Name a folder outside it.");
}

}  // namespace

void copy_book(const fs::path& from, const fs::path& to, bool with_solutions) {
    try {
        fs::path place = fs::weakly_canonical(fs::absolute(to));
        if (!place.has_filename()) place = place.parent_path();
        require_free(from, place);
        // Built inside the folder, which may be the current one or a mount, and then moved up.
        const ScratchFolder draft(fs::exists(place) ? place : place.parent_path());
        for (const char* part : book_parts) copy_part(from, draft.path(), part, with_solutions);
        write_starters(from, draft.path());
        fs::create_directory(place);
        for (const fs::path& part : std::vector<fs::path>(fs::directory_iterator(draft.path()), {}))
            fs::rename(part, place / part.filename());
    } catch (const fs::filesystem_error& error) {
        throw Error("Cannot copy the book to " + shown(to) + ": " + error.code().message() + " (" +
                    shown(error.path1()) + ").");
    }
}

}  // namespace warpbook::toolchain
