// Which exercise a student's file answers.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "book/book.hpp"
#include "formats/file_entries.hpp"

namespace warpbook::grader {

// The exercises that are graded, in the book's order.
using Exercises = std::vector<const book::Exercise*>;

using formats::Names;

// A later one is the better evidence.
enum class MatchStrength { only_file, defines_function, mentions_name, has_name };

struct Match {
    std::size_t exercise = 0;  // Among the graded ones.
    MatchStrength strength = MatchStrength::only_file;
    int copy = 0;             // 2 for "name (2).cu".
    bool defines_it = false;  // The exercise's function, or a program's `main`.
};

struct NamedFile {
    const book::Exercise* exercise = nullptr;  // Of the whole book; null if the name is nobody's.
    MatchStrength strength = MatchStrength::mentions_name;
    int copy = 0;
    std::string rest{};  // "alice" for "alice_ragged_tail.cu".
};

// x.cu, x.CU, x.cu.txt, and x.cu.docx too, so that its verdict can say what is wrong with it.
bool is_cuda_name(const std::string& name);

// Also x.cpp and x.txt, which count only if they define an exercise's function.
bool may_hold_code(const std::string& name);

// Whether a name in the path says that it has been superseded: "old/", "x_backup.cu".
bool is_marked_old(const Names& path);

// The highest that a name in the path gives: 2 for "hw (2).zip" and "x_v2.cu", and more for "final".
int version_in(const Names& path);

// The book's that an answer to this exercise may include: those of its chapter and the ones before.
std::vector<fs::path> headers_for(const book::Exercise& exercise);

// What file managers and tools leave lying about, such as __MACOSX and .git.
bool is_system_clutter(const std::string& name);

class Matcher {
public:
    Matcher(const book::Book& book, Exercises graded);

    const Exercises& graded() const { return graded_; }

    // The part of the path that holds no answers, such as "build" or a clone's "solutions"; else empty.
    std::string off_limits(const Names& path) const;

    bool is_chapter(const std::string& name) const;
    bool is_books_header(const std::string& name, const std::string& text) const {
        return headers_.contains(name + '\0' + text);
    }
    // A header, or one of a program's files other than NAME.cu.
    bool is_only_a_companion(const std::string& name) const;
    NamedFile by_name(const Names& path) const;

    // One file may answer several exercises. `text` is empty for a file that is not text.
    std::vector<Match> matches(const Names& path, const std::string& text) const;

private:
    const book::Book& book_;
    Exercises graded_;
    std::vector<std::string> spellings_;  // Of each exercise of the book: "raggedtail".
    std::set<std::string> headers_;       // The name and the text of each.
};

}  // namespace warpbook::grader
