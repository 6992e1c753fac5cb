// What a copy of a book leaves out, and the lists and pages that must then change.
#pragma once

#include <set>

#include "book/copy.hpp"

namespace warpbook::book {

// Paths are relative to the book's root.
class CopySelection {
public:
    CopySelection(const Book& book, const CopyOptions& options);

    const std::vector<const Exercise*>& exercises() const { return exercises_; }

    // Whether the path, or a folder above it, stays behind.
    bool leaves_out(fs::path path) const;

    // The text of a chapter's exercises.toml, less the entries that stay behind.
    std::string list(const std::string& chapter, const std::string& text) const;

    // Markdown in `folder`, with no link to what stays behind, and no claim to quote it.
    std::string page(const std::string& original, const fs::path& folder) const;

    bool needs(const fs::path& path) const { return needed_.contains(path); }
    bool is_handout() const { return !with_solutions_; }

private:
    bool is_private(const fs::path& path) const;

    const Book& book_;
    bool with_solutions_;
    std::vector<const Exercise*> exercises_;
    std::set<fs::path> others_;  // The files and folders of the exercises that were not chosen.
    std::set<fs::path> needed_;  // Those that the chosen ones need.
};

}  // namespace warpbook::book
