// The book's chapters and exercises, as each chapter's exercises.toml lists them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace warpbook::book {

// What a finding usually means in one exercise, where the simulator sees only its effect.
struct Clue {
    std::string kind_or_cause{};
    std::string says{};  // Words that its message must hold too.
    std::string advice{};
};

struct Exercise {
    fs::path root{};        // Of the book.
    std::string chapter{};  // "03-bounds-checks"
    std::string chapter_title{};
    std::string name{};  // "ragged_tail"
    int list_line = 0;   // Where its entry starts.
    bool opens_chapter = false;
    bool is_mex = false;                     // The answer is a MEX file, which Octave calls.
    bool needs_hopper = false;               // It is compiled for sm_90a.
    bool is_program = false;                 // The answer has its own `main`.
    bool is_operator = false;                // The answer is an operator of PyTorch, which Python calls.
    std::vector<std::string> other_files{};  // Of a program or an operator, beside NAME.cu.
    std::string summary{};
    std::string fingerprint{};  // Of the untouched starter: one for each file, with hyphens between them.
    std::optional<double> speed{};
    std::string ceiling{};      // "tensor" or "link"; empty if memory or FP32 arithmetic is what limits it.
    bool slow_starter = false;  // The starter gives the right result, so `bench` can time it.
    std::vector<std::string> hints{};
    std::string why{};
    std::vector<Clue> clues{};
    std::vector<std::string> ready_made{};  // Headers of the chapter that a finding never points into.
    bool takes_picture = false;             // Its check runs on the one given with --picture.

    std::string id() const { return chapter + "/" + name; }
    fs::path folder() const { return root / "chapters" / chapter; }
    fs::path file() const { return folder() / (name + ".cu"); }
    fs::path list() const { return folder() / "exercises.toml"; }
    fs::path lesson() const { return folder() / "README.md"; }
    fs::path declarations() const { return folder() / "exercises.hpp"; }
    fs::path solution() const { return root / "solutions" / chapter / (name + ".cu"); }
    fs::path tuned_solution() const { return root / "solutions" / chapter / (name + "_tuned.cu"); }

    // `main`, and then a program's other files: those beside it, and the chapter's where it has none.
    std::vector<fs::path> files(const fs::path& main) const;
    std::vector<fs::path> files() const { return files(file()); }
};

struct Book {
    fs::path root{};
    std::vector<Exercise> exercises{};  // In the order of learning.

    // The exercises that an id, a chapter, a bare name, a prefix of one of those, or a file's path stands
    // for. Throws Error if there are none, or if it is unclear which are meant.
    std::vector<const Exercise*> find(const std::string& wanted) const;

    // The same for several, each exercise once; all of them if nothing is named.
    std::vector<const Exercise*> find_all(const std::vector<std::string>& wanted) const;

    // Throws Error unless exactly one is meant.
    const Exercise& find_one(const std::string& wanted) const;
};

// $WARPBOOK_BOOK, or else the nearest book from this folder upwards.
std::optional<fs::path> book_around(const fs::path& folder = fs::current_path());

// Failing those, the book that the tool lies in.
fs::path book_root(const fs::path& folder = fs::current_path());

// Whether "03", "3", "03-bounds" or "bounds-checks" means this chapter.
bool names_chapter(const std::string& wanted, const std::string& chapter);

// The names of the folders in chapters/ that have a list, in order.
std::vector<std::string> chapters_of(const fs::path& root);

// Of a decoded source file, so it is the same for any encoding and any line ends.
std::string fingerprint_of(std::string_view text);

// The folder whose checks/ judges a book: its own, or the tool's if it has none.
fs::path checks_root(const fs::path& book);

Book read_book(const fs::path& root);

}  // namespace warpbook::book
