#include "authoring/new_exercise.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/strings.hpp"
#include "book/starter.hpp"
#include "judge/checks.hpp"
#include "toolchain/code.hpp"
#include "toolchain/source.hpp"

namespace warpbook::authoring {
namespace {

namespace fs = std::filesystem;

struct Template {
    const char* name;  // In template/.
    const char* path;
    const char* role;
    const char* opening = nullptr;  // For a file that the chapter shares: how it starts, if it is new.
};

constexpr Template hidden_check{"hidden.txt", "checks/@CHAPTER@/hidden/@NAME@.cpp", "the hidden cases"};
constexpr Template main_starter{"starter.txt", "chapters/@CHAPTER@/@NAME@.cu", "the starter"};

// The starter's files come first, in the order of their fingerprints.
constexpr auto function_templates = std::to_array<Template>({
    main_starter,
    {"solution.txt", "solutions/@CHAPTER@/@NAME@.cu", "the solution"},
    {"declaration.txt", "chapters/@CHAPTER@/exercises.hpp", "its declaration",
     "// The functions that you write in this chapter.\n#pragma once\n\n#include <cuda_runtime.h>\n"},
    {"reference.txt", "chapters/@CHAPTER@/reference.hpp", "the CPU reference",
     "// What this chapter's exercises compute, in plain C++ on the CPU.\n#pragma once\n"},
});

constexpr auto program_templates = std::to_array<Template>({
    main_starter,
    {"starter_kernels.txt", "chapters/@CHAPTER@/@NAME@_kernels.cu", "its second file"},
    {"starter_header.txt", "chapters/@CHAPTER@/@NAME@_kernels.hpp", "its header"},
    {"starter.txt", "solutions/@CHAPTER@/@NAME@.cu", "the solution"},
    {"solution_kernels.txt", "solutions/@CHAPTER@/@NAME@_kernels.cu", "its second file"},
    {"numbers.txt", "checks/@CHAPTER@/data/@NAME@/numbers.txt", "an input file"},
    {"expected.txt", "checks/@CHAPTER@/data/@NAME@/expected.txt", "the output for it"},
});

// The list comes last, since it is what makes the exercise part of the book.
constexpr auto shared_templates = std::to_array<Template>({
    {"check.txt", "checks/@CHAPTER@/@NAME@.cpp", "the check"},
    {"answers.txt", "checks/@CHAPTER@/answers/@NAME@.toml", "known wrong and right answers"},
    {"lesson.txt", "chapters/@CHAPTER@/README.md", "the lesson", "# @CHAPTER@\n"},
    {"entry.txt", "chapters/@CHAPTER@/exercises.toml", "its summary and hints", "title = \"@CHAPTER@\"\n"},
});

std::vector<Template> templates_for(const ExerciseWish& wish) {
    std::vector<Template> all = wish.is_program
                                    ? std::vector(program_templates.begin(), program_templates.end())
                                    : std::vector(function_templates.begin(), function_templates.end());
    if (wish.has_hidden_cases) all.push_back(hidden_check);
    all.insert(all.end(), shared_templates.begin(), shared_templates.end());
    return all;
}

// C++'s keywords, and the names that the templates use.
constexpr std::string_view taken_names =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class compl concept "
    "const"
    " consteval constexpr constinit continue decltype default delete do double else enum example explicit "
    "export"
    " extern false float for friend goto if inline input int long main mutable mutants namespace new "
    "noexcept not not_eq"
    " nullptr observe operator or or_eq output private protected public reference register requires return "
    "rule short"
    " signed sizeof static std struct switch template this throw true try typedef typeid typename union "
    "unsigned"
    " using virtual void volatile warpbook while xor xor_eq ";

void require_function_name(const std::string& name) {
    if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0 ||
        !std::ranges::all_of(name, toolchain::is_in_name))
        throw Error("\"" + name +
                    "\" cannot be a function's name. Use a letter, and then letters, digits and _.");
    if (contains(taken_names, " " + name + " ") || name.ends_with("_tuned"))
        throw Error("\"" + name + "\" means something else to C++ or to a check. Choose another name.");
}

std::string chapter_meant(const fs::path& root, const std::string& wanted) {
    std::vector<std::string> chapters = book::chapters_of(root);
    if (std::ranges::count(chapters, wanted) > 0) return wanted;
    const auto is_digit = [](unsigned char letter) { return std::isdigit(letter) != 0; };
    if (std::ranges::all_of(wanted, is_digit)) {
        std::erase_if(chapters,
                      [&](const std::string& chapter) { return !book::names_chapter(wanted, chapter); });
        if (chapters.size() == 1) return chapters[0];
        throw Error("No single chapter has the number \"" + wanted +
                    "\". Give its whole name, as in 01-basics/scale.");
    }
    const auto is_plain = [](char letter) { return toolchain::is_in_name(letter) || letter == '-'; };
    if (!std::ranges::all_of(wanted, is_plain) || wanted.starts_with('-') || wanted == "grader")
        throw Error("\"" + wanted +
                    "\" cannot be a chapter's name. Use letters, digits, - and _, as in 01-basics.");
    return wanted;
}

void require_room(const book::Exercise& exercise) {
    if (book::chapters_of(exercise.root).empty()) return;
    if (book::checks_root(exercise.root) != exercise.root) {
        throw Error(
            shown(exercise.root) +
            " has no checks/, and so borrows the tool's. Add the exercise to a copy that `warpbook init DIR` "
            "makes of it, which has its own.");
    }
    for (const book::Exercise& other : book::read_book(exercise.root).exercises) {
        if (other.id() == exercise.id())
            throw Error(other.id() + " is there already, and nothing was changed.");
        if (other.chapter == exercise.chapter && other.is_mex)
            throw Error("The answers of " + other.chapter +
                        " are MEX files. Copy one of its exercises, or name another chapter.");
    }
    for (const fs::path& path : {exercise.declarations(), exercise.folder() / "reference.hpp"}) {
        const std::optional<toolchain::Source> header = toolchain::try_read_source(path);
        if (header && find_function(*header, exercise.name))
            throw Error(shown(path) + " has a function " + exercise.name + " already. Choose another name.");
    }
}

}  // namespace

NewExercise write_exercise(const fs::path& root, const ExerciseWish& wish) {
    const std::string& id = wish.id;
    const std::size_t slash = id.find('/');
    if (slash == nowhere || slash == 0)
        throw Error("Name the chapter and the exercise, as in 01-basics/scale.");
    book::Exercise exercise{
        .root = root, .chapter = chapter_meant(root, id.substr(0, slash)), .name = id.substr(slash + 1)};
    require_function_name(exercise.name);
    require_room(exercise);

    const auto filled = [&](std::string text) {
        text = replaced(replaced(text, "@CHAPTER@", exercise.chapter), "@NAME@", exercise.name);
        return replaced(text, "@FINGERPRINT@", exercise.fingerprint);
    };
    const fs::path& tool = installation().source_root;
    const fs::path folder = tool / "common/authoring/template" / (wish.is_program ? "program" : "function");
    if (!fs::exists(folder))
        throw Error("This is a handout's `warpbook`, which has no exercises to start from.");
    const std::vector<Template> templates = templates_for(wish);
    if (wish.is_program)
        exercise.other_files = {exercise.name + "_kernels.cu", exercise.name + "_kernels.hpp"};
    std::vector<std::string> fingerprints;
    for (std::size_t index = 0; index <= exercise.other_files.size(); ++index)
        fingerprints.push_back(
            book::fingerprint_of(filled(read_required_file(folder / templates[index].name))));
    exercise.fingerprint = joined(fingerprints, "-");

    NewExercise made{exercise.id()};
    std::vector<std::string> texts;
    for (const Template& one : templates) {
        const fs::path path = root / filled(one.path);
        const bool is_there = fs::exists(fs::symlink_status(path));
        if (is_there && one.opening == nullptr)
            throw Error(shown(path) + " is there already, and nothing was changed.");
        const std::string start =
            one.opening == nullptr ? "" : (is_there ? read_required_file(path) : filled(one.opening)) + "\n";
        texts.push_back(start + filled(read_required_file(folder / one.name)));
        made.files.emplace_back(path, one.role);
    }
    for (std::size_t index = 0; index < texts.size(); ++index)
        write_file(made.files[index].first, texts[index]);

    keep_starter(exercise);
    std::error_code is_there_already;
    fs::create_directory_symlink("../../solutions/" + exercise.chapter, exercise.folder() / "solution",
                                 is_there_already);
    if (const fs::path header = "chapters/cuda_check.hpp";
        !fs::exists(root / header) && fs::exists(tool / header))
        write_file(root / header, read_required_file(tool / header));
    return made;
}

}  // namespace warpbook::authoring
