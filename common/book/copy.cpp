#include "book/copy.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "book/needed_files.hpp"
#include "book/selection.hpp"
#include "book/starter.hpp"

namespace warpbook::book {
namespace {

// Named, since a checkout also holds builds, progress, and perhaps a class's submissions and grades.
constexpr std::array book_parts{"README.md", "chapters", "checks", "docs", "solutions"};
constexpr std::array tool_parts{
    ".ci",        ".clang-format",   ".clang-tidy",     ".clangd",          ".devcontainer", ".gitattributes",
    ".gitignore", "CHANGELOG.md",    "CONTRIBUTING.md", "LICENSE",          "Makefile",      "common",
    "docs",       "environment.yml", "meson.build",     "meson_options.txt"};

// For a book that has no README of its own.
constexpr const char* plain_readme = R"(# CUDA exercises

Run `make`. It installs what is missing, and checks your first exercise. The lessons and the exercises are in
[chapters/](chapters). `make help` lists what else you can do, and [Set-up](docs/setup.md) says what is installed.
)";

// Anything else in a chapter may be somebody's answer: a second try, an editor's backup, a patch.
constexpr std::array lesson_endings{".cuh", ".h", ".hpp", ".jpg", ".md", ".png", ".svg", ".toml"};

// What an editor, a merge, nvcc or a profiler leaves beside a source.
constexpr std::array leftover_endings{".ncu-rep", ".nsys-rep", ".o", ".orig", ".rej", ".swp"};

bool is_compiled_program(const fs::directory_entry& entry) {
    if (!entry.is_regular_file() || (entry.status().permissions() & fs::perms::owner_exec) == fs::perms::none)
        return false;
    std::string magic(4, '\0');
    std::ifstream(entry.path()).read(magic.data(), std::ssize(magic));
    return magic == "\177ELF";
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

void copy_part(const fs::path& from, const fs::path& to, const fs::path& path,
               const CopySelection& selection) {
    const fs::directory_entry entry(from / path);
    if ((!entry.exists() && !entry.is_symlink()) || (is_stray(path, entry) && !selection.needs(path)) ||
        selection.leaves_out(path))
        return;
    if (entry.is_directory() && (!entry.is_symlink() || selection.needs(path))) {
        fs::create_directory(to / path);
        for (const fs::directory_entry& child : fs::directory_iterator(entry))
            copy_part(from, to, path / child.path().filename(), selection);
        return;
    }
    if (fs::exists(fs::symlink_status(to / path))) return;  // The book's own came first.
    if (entry.is_symlink() && !selection.needs(path)) {
        fs::copy_symlink(entry, to / path);
    } else if (selection.is_handout() && path.filename() == "yardsticks.cu" && *path.begin() == "checks") {
        write_file(to / path, public_yardsticks(read_required_file(entry)));
    } else if (entry.is_regular_file()) {
        fs::copy_file(entry, to / path);
        fs::permissions(to / path, fs::perms::owner_write, fs::perm_options::add);
        if (path.extension() != ".md" && path.filename() != "exercises.toml") return;
        const std::string text = read_file(to / path).value_or("");
        const std::string changed = path.extension() == ".md"
                                        ? selection.page(text, path.parent_path())
                                        : selection.list(path.parent_path().filename(), text);
        if (changed != text) write_file(to / path, changed);
    }
}

// A book with the tool's source keeps its own, which is the one that it was written for.
void copy_parts(const fs::path& book, const fs::path& to, const CopySelection& selection) {
    const fs::path tool = fs::exists(book / "common/setup") ? book : installation().source_root;
    for (const char* part : book_parts) copy_part(book, to, part, selection);
    if (!fs::exists(to / "checks")) copy_part(checks_root(book), to, "checks", selection);
    for (const char* part : tool_parts) copy_part(tool, to, part, selection);
    if (!fs::exists(to / "README.md")) write_file(to / "README.md", plain_readme);
    if (selection.is_handout()) {
        write_file(to / ".github/workflows/check.yml",
                   read_required_file(installation().source_root / "common/book/handout_workflow.yml"));
    }
}

void write_starters(const fs::path& to, const CopySelection& selection) {
    for (const Exercise* exercise : selection.exercises()) {
        for (const StarterFile& file : starter_files(*exercise)) {
            const std::optional<std::string> starter = file.find();
            if (!starter) {
                throw Error(
                    shown(file.path) +
                    " has been changed, and its starter is neither in git's history nor in .warpbook. "
                    "If the changed file is meant as the starter, run `warpbook fingerprint " +
                    exercise->name + "`.");
            }
            // Twice, since the copy has no history for `reset` to look in.
            for (const fs::path& path : {file.path, file.copy})
                write_file(to / path.lexically_relative(exercise->root), *starter);
        }
    }
    if (read_book(to).exercises.size() != selection.exercises().size())
        throw Error("To choose among a list's exercises, each must start with a line [[exercise]].");
}

void require_free(const fs::path& from, const fs::path& to) {
    if (fs::exists(to) && !(fs::is_directory(to) && fs::is_empty(to)))
        throw Error(shown(to) +
                    " is there already, and nothing in it was changed. Name a new or empty folder.");
    const auto holds_it = [&](const char* part) {
        return lies_in(to, fs::canonical(from) / part) || lies_in(to, installation().source_root / part);
    };
    if (std::ranges::any_of(book_parts, holds_it) || std::ranges::any_of(tool_parts, holds_it))
        throw Error(shown(to) +
                    " lies in a part of the book that would be copied. Name a folder outside it.");
}

}  // namespace

void copy_book(const Book& book, const fs::path& to, const CopyOptions& options) {
    const CopySelection selection(book, options);
    try {
        fs::path place = fs::weakly_canonical(fs::absolute(to));
        if (!place.has_filename()) place = place.parent_path();
        require_free(book.root, place);
        // Built inside the folder, which may be the current one or a mount, and then moved up.
        const ScratchFolder draft(fs::exists(place) ? place : place.parent_path());
        copy_parts(book.root, draft.path(), selection);
        write_starters(draft.path(), selection);
        fs::create_directory(place);
        for (const fs::path& part : std::vector<fs::path>(fs::directory_iterator(draft.path()), {}))
            fs::rename(part, place / part.filename());
    } catch (const fs::filesystem_error& error) {
        throw Error("Cannot copy the book to " + shown(to) + ": " + error.code().message() + " (" +
                    shown(error.path1()) + ").");
    }
}

}  // namespace warpbook::book
