#include "grader/intake/matching.hpp"

#include <algorithm>
#include <cctype>
#include <regex>

#include "base/strings.hpp"
#include "grader/intake/companions.hpp"
#include "toolchain/code.hpp"

namespace warpbook::grader {
namespace {

// A run of letters or of digits in a file's name.
struct Word {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text{};  // In lower case.
};

std::vector<Word> words_in(const std::string& name) {
    const auto sort_of = [&](std::size_t at) {
        const auto byte = static_cast<unsigned char>(name[at]);
        return byte >= 0x80 ? 3 : std::isdigit(byte) != 0 ? 2 : std::isalpha(byte) != 0 ? 1 : 0;
    };
    std::vector<Word> words;
    for (std::size_t at = 0; at < name.size(); ++at) {
        if (sort_of(at) == 0) continue;
        if (at == 0 || sort_of(at) != sort_of(at - 1)) words.push_back({at});
        words.back().end = at + 1;
        words.back().text += static_cast<char>(std::tolower(static_cast<unsigned char>(name[at])));
    }
    return words;
}

// Where consecutive words spell `spelling`, as one word.
std::optional<Word> find_spelling(const std::vector<Word>& words, const std::string& spelling) {
    for (std::size_t first = 0; first < words.size(); ++first) {
        Word run{words[first].begin};
        for (std::size_t last = first; last < words.size() && spelling.starts_with(run.text); ++last) {
            run.end = words[last].end;
            run.text += words[last].text;
            if (run.text == spelling) return run;
        }
    }
    return std::nullopt;
}

const std::regex& cuda_ending() {
    static const std::regex pattern(R"((\.cu)+([- ]\(?\d+\)?)?(\.(txt|rtf|docx?|odt|pdf|cpp))?$)",
                                    std::regex::icase);
    return pattern;
}

// A body follows the parameters, so it is no call and no declaration.
bool defines_function(std::string_view code, const std::string& name) {
    for (std::size_t at = code.find(name); at != nowhere; at = code.find(name, at + 1)) {
        std::size_t end = code.find_first_not_of(" \t\n", at + name.size());
        const bool starts_word = at == 0 || contains(" \t\n*&", code.substr(at - 1, 1));
        if (!starts_word || end == nowhere || code[end] != '(') continue;
        end = code.find_first_of(";{", end);
        if (end == nowhere) return false;
        if (code[end] == '{' && trimmed(code.substr(at, end - at)).ends_with(')')) return true;
        at = end;
    }
    return false;
}

}  // namespace

bool is_cuda_name(const std::string& name) {
    return std::regex_search(name, cuda_ending());
}

bool may_hold_code(const std::string& name) {
    static const std::regex pattern(R"(\.(cpp|cc|cxx|c|cuda|txt)$)", std::regex::icase);
    return is_cuda_name(name) || std::regex_search(name, pattern);
}

bool is_marked_old(const Names& path) {
    static const std::regex pattern(R"((^|[^a-z])(old|older|backup|bak|orig|previous|prev|broken)([^a-z]|$))",
                                    std::regex::icase);
    return std::ranges::any_of(path,
                               [](const std::string& name) { return std::regex_search(name, pattern); });
}

int version_in(const Names& path) {
    constexpr int last = 100;
    static const std::regex numbered(
        R"((?:\(|(?:^|[^a-z])(?:v|version|attempt|try|submission)[-_ ]?)(\d{1,2})(?!\d)|-(\d)\.(?:zip|gz|7z|rar))",
        std::regex::icase);
    static const std::regex named(
        R"((^|[^a-z])(final|new|fixed|latest|corrected|updated|resub[a-z]*)([^a-z]|$))", std::regex::icase);
    int version = 0;
    for (const std::string& name : path) {
        std::smatch parts;
        const int number =
            std::regex_search(name, parts, numbered) ? std::stoi(parts.str(1) + parts.str(2)) : 0;
        version = std::max(version, number + (std::regex_search(name, named) ? last : 0));
    }
    return version;
}

std::vector<fs::path> headers_for(const book::Exercise& exercise) {
    const fs::path chapters = exercise.folder().parent_path();
    std::vector<fs::path> headers;
    for (const fs::directory_entry& entry : fs::directory_iterator(chapters)) {
        if (is_header(entry)) headers.push_back(entry);
        if (!entry.is_directory() || entry.path().filename().native() > exercise.chapter) continue;
        std::copy_if(fs::directory_iterator(entry), {}, std::back_inserter(headers), is_header);
    }
    // A program's own headers are the answer, which the instructor may have written here.
    for (const std::string& name : exercise.other_files) std::erase(headers, exercise.folder() / name);
    std::ranges::sort(headers);
    return headers;
}

bool is_system_clutter(const std::string& name) {
    return name.starts_with('.') || name == "__MACOSX" || name == "Thumbs.db" || name == "desktop.ini";
}

Matcher::Matcher(const book::Book& book, Exercises graded) : book_(book), graded_(std::move(graded)) {
    for (const book::Exercise& exercise : book.exercises) {
        std::string& spelling = spellings_.emplace_back();
        for (const Word& word : words_in(exercise.name)) spelling += word.text;
        if (!exercise.opens_chapter) continue;
        for (const fs::path& header : headers_for(exercise))
            headers_.insert(header.filename().string() + '\0' + read_file(header).value_or(""));
    }
}

bool Matcher::is_only_a_companion(const std::string& name) const {
    static const std::regex header(R"(\.(h|hh|hpp|hxx|cuh|inl|inc)(\.txt)?$)", std::regex::icase);
    return std::regex_search(name, header) ||
           std::ranges::any_of(book_.exercises, [&](const book::Exercise& exercise) {
               return std::ranges::any_of(exercise.other_files,
                                          [&](const std::string& file) { return is_copy_of(name, file); });
           });
}

bool Matcher::is_chapter(const std::string& name) const {
    return std::ranges::find(book_.exercises, name, &book::Exercise::chapter) != book_.exercises.end();
}

std::string Matcher::off_limits(const Names& path) const {
    for (std::size_t at = 0; at < path.size(); ++at) {
        const std::string& name = path[at];
        if (is_system_clutter(name) || name == "build" || name == "checks") return name;
        if (at + 1 == path.size()) break;
        // A student may well call a folder of their own "solutions". The book's has a folder for each
        // chapter.
        const std::string& next = path[at + 1];
        if (name == "solutions" && is_chapter(next)) return name;
        if (is_chapter(name) && next == "solution") return next;
        if (name == "common" && fs::is_directory(book_.root / name / next)) return name;
    }
    return "";
}

NamedFile Matcher::by_name(const Names& path) const {
    const std::string& name = path.back();
    std::smatch ending;
    const bool is_cuda = std::regex_search(name, ending, cuda_ending());
    const std::string stem = is_cuda ? ending.prefix().str() : name.substr(0, name.rfind('.'));
    const std::vector<Word> words = words_in(stem);

    NamedFile best{.rest = stem};
    std::pair<std::size_t, bool> best_fit{0, false};
    for (std::size_t index = 0; index < spellings_.size(); ++index) {
        const std::optional<Word> found = find_spelling(words, spellings_[index]);
        if (!found) continue;
        const book::Exercise& exercise = book_.exercises[index];
        const std::pair fit{found->text.size(), std::ranges::count(path, exercise.chapter) > 0};
        if (fit <= best_fit) continue;
        best_fit = fit;
        best.exercise = &exercise;
        best.rest = stem.substr(0, found->begin) + stem.substr(found->end);
    }
    static const std::regex copy_number(R"([-_ ]*(?:\(?(\d{1,3})\)?)?)");
    if (std::smatch number; std::regex_match(best.rest, number, copy_number) && best.exercise != nullptr) {
        best.strength = MatchStrength::has_name;
        best.copy = number[1].matched ? std::stoi(number.str(1)) : 0;
        best.rest.clear();
    }
    best.rest.erase(0, best.rest.find_first_not_of("-_. "));
    best.rest.erase(best.rest.find_last_not_of("-_. ") + 1);
    return best;
}

std::vector<Match> Matcher::matches(const Names& path, const std::string& text) const {
    const bool is_cuda = is_cuda_name(path.back());
    const bool is_example =
        path.size() > 1 && is_chapter(path[path.size() - 2]) && path.back().starts_with("example");
    if (is_example) return {};

    const NamedFile named = by_name(path);
    std::optional<std::string> code;
    const auto defines = [&](const book::Exercise& exercise) {
        const std::string function = exercise.is_program ? "main"
                                     : exercise.is_mex   ? "mexFunction"
                                                         : exercise.name;
        if (!contains(text, function)) return false;
        if (!code) code = toolchain::code_of(text);
        return defines_function(*code, function);
    };
    // A `main` says which exercise it is only if no other could be meant.
    const bool has_one_program = std::ranges::count(graded_, true, &book::Exercise::is_program) == 1;
    std::vector<Match> found;
    for (std::size_t index = 0; index < graded_.size(); ++index) {
        const book::Exercise& exercise = *graded_[index];
        if (is_cuda && named.exercise != nullptr && named.exercise->id() == exercise.id()) {
            found.push_back({index, named.strength, named.copy, defines(exercise)});
            continue;
        }
        // Another exercise's file may have a helper of this name.
        if (is_cuda && named.strength == MatchStrength::has_name) continue;
        if (exercise.is_mex || exercise.is_operator ||
            (exercise.is_program && (!has_one_program || named.exercise != nullptr)))
            continue;
        if (defines(exercise)) found.push_back({index, MatchStrength::defines_function, 0, true});
    }
    if (found.empty() && is_cuda && named.exercise == nullptr && graded_.size() == 1) found.push_back({});
    return found;
}

}  // namespace warpbook::grader
