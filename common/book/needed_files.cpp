#include "book/needed_files.hpp"

#include <algorithm>
#include <array>

#include "base/encoding.hpp"
#include "base/strings.hpp"

namespace warpbook::book {
namespace {

constexpr std::string_view end_of_public_yardsticks = "// Handouts end here.";
constexpr std::array naming_endings{".c", ".cpp", ".cu", ".cuh", ".h", ".hpp", ".md", ".toml"};

// What stands between each `opening` and the first of `closings` after it.
std::vector<std::string> enclosed(std::string_view text, std::string_view opening,
                                  std::string_view closings) {
    std::vector<std::string> found;
    for (std::size_t at = text.find(opening); at != nowhere; at = text.find(opening, at)) {
        at += opening.size();
        constexpr std::size_t longest = 300;
        const std::string_view rest = text.substr(at, longest);
        found.emplace_back(rest.substr(0, rest.find_first_of(closings)));
    }
    return found;
}

// A code span counts as well as a link, since a lesson may just say: include `helpers.cuh`.
std::vector<std::string> names_in(const fs::path& path, const std::string& text) {
    std::vector<std::string> names;
    const auto add = [&](std::string_view within, std::string_view opening, std::string_view closings) {
        std::ranges::move(enclosed(within, opening, closings), std::back_inserter(names));
    };
    if (path.extension() == ".md" || path.extension() == ".toml") {
        add(text, "`", "`\n");
        std::erase_if(names, [](const std::string& name) { return !is_header(name); });
        add(text, "](", ")#\n");
        add(text, "]: ", " #\n");
        add(text, "src=\"", "\"\n");
    }
    for (const std::string_view line : split(text, '\n')) {
        if (!trimmed(line).starts_with('#') || !contains(line, "include")) continue;
        add(line, "\"", "\"");
        add(line, "<", ">");
    }
    for (std::string& name : names) name = replaced(name, "%20", " ");
    return names;
}

class NeedFinder {
public:
    explicit NeedFinder(const Book& book) : book_(book.root), checks_(checks_root(book.root)) {
        for (const Exercise& exercise : book.exercises) {
            for (const fs::path& file : exercise.files()) starters_.insert(file.lexically_relative(book_));
        }
    }

    void add_exercise(const Exercise& exercise, bool with_hidden_cases) {
        const fs::path chapter = "chapters" / fs::path(exercise.chapter);
        const fs::path checks = "checks" / fs::path(exercise.chapter);
        folders_ = {chapter, "chapters", checks};
        for (const fs::path& file : exercise.files()) add(chapter / file.filename());
        for (const char* name : {"README.md", "exercises.toml", "exercises.hpp"}) add(chapter / name);
        add_below(chapter, is_lesson_material);
        add_below(checks / "support", [](const fs::path& path) {
            return path.extension() == ".cpp" && !path.stem().native().ends_with("_test");
        });
        for (const fs::path& folder : {checks, checks / "hidden"}) {
            if (folder != checks && !with_hidden_cases) continue;
            add(folder / (exercise.name + ".cpp"));
            add_below(folder / "data" / exercise.name, [](const fs::path&) { return true; });
        }
        if (needed_.contains(checks / "yardsticks.hpp") && !text_of(checks / "yardsticks.cu").empty())
            add(checks / "yardsticks.cu");
    }

    void add(const fs::path& path) {
        if (!needed_.insert(path).second) return;
        for (fs::path above = path.parent_path(); !above.empty(); above = above.parent_path())
            needed_.insert(above);
        if ((*path.begin() == "checks" && std::ranges::count(path, "data") > 0) ||
            std::ranges::count(naming_endings, path.extension()) == 0)
            return;
        for (const std::string& name : names_in(path, text_of(path))) follow(path, name);
    }

    std::set<fs::path> result() && { return std::move(needed_); }

private:
    fs::path place_of(const fs::path& path) const {
        return (*path.begin() == "checks" ? checks_ : book_) / path;
    }

    std::string text_of(const fs::path& path) const {
        const std::string text = decode_text(read_file(place_of(path)).value_or("")).value_or(Decoded{}).text;
        return path.filename() == "yardsticks.cu" ? public_yardsticks(text) : text;
    }

    void add_below(const fs::path& folder, bool (*is_wanted)(const fs::path&)) {
        std::error_code missing;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(place_of(folder), missing)) {
            const fs::path path = folder / entry.path().lexically_relative(place_of(folder));
            if (entry.is_regular_file() && !path.filename().native().starts_with('.') && is_wanted(path))
                add(path);
        }
    }

    // Only code brings along anything of checks/, or of an exercise that was not chosen.
    void follow(const fs::path& from, const std::string& name) {
        const bool is_code = from.extension() != ".md" && from.extension() != ".toml";
        std::vector<fs::path> folders{from.parent_path()};
        if (is_code || is_header(name)) folders.insert(folders.end(), folders_.begin(), folders_.end());
        for (const fs::path& folder : folders) {
            const fs::path path = (folder / name).lexically_normal();
            std::error_code unreadable;
            if (name.empty() || path.is_absolute() || *path.begin() == ".." ||
                !fs::is_regular_file(place_of(path), unreadable))
                continue;
            if (std::ranges::count(path, "solution") + std::ranges::count(path, "solutions") > 0) return;
            if (is_code || may_be_linked(path)) add(path);
            return;
        }
    }

    bool may_be_linked(const fs::path& path) const {
        if (*path.begin() != "chapters") return *path.begin() == "docs";
        const bool is_shared = path.parent_path() == "chapters";
        return !starters_.contains(path) &&
               (is_shared || (!folders_.empty() && lies_in("/" / path, "/" / folders_[0])));
    }

    fs::path book_;
    fs::path checks_;
    std::vector<fs::path> folders_;  // Where an #include of the present exercise is looked for.
    std::set<fs::path> starters_;
    std::set<fs::path> needed_;
};

}  // namespace

std::set<fs::path> needed_files(const Book& book, const std::vector<const Exercise*>& exercises,
                                bool with_hidden_cases) {
    NeedFinder finder(book);
    finder.add("README.md");
    finder.add("chapters/cuda_check.hpp");
    for (const Exercise* exercise : exercises) finder.add_exercise(*exercise, with_hidden_cases);
    return std::move(finder).result();
}

bool is_example(const fs::path& path) {
    const std::string stem = path.stem();
    return (stem == "example" || stem.starts_with("example_")) &&
           (path.extension() == ".cu" || path.extension() == ".cpp" || path.extension() == ".m" ||
            path.extension() == ".py");
}

bool is_lesson_material(const fs::path& path) {
    const std::string name = path.filename();
    const fs::path folder = path.parent_path().filename();
    return is_example(path) || (folder == "drivers" && name.ends_with("_main.cu")) ||
           (folder == "captures" && (name.ends_with(".txt") || name == "capture.sh"));
}

std::string public_yardsticks(const std::string& text) {
    const std::size_t end = text.find(end_of_public_yardsticks);
    return end == nowhere ? "" : text.substr(0, end);
}

}  // namespace warpbook::book
