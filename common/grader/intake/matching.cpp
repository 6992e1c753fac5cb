#include "grader/intake/matching.hpp"

#include <algorithm>
#include <cctype>
#include <regex>

#include "base/strings.hpp"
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

std::vector<fs::path> headers_for(const book::Exercise& exercise) {
    std::vector<fs::path> headers;
    for (const fs::path& folder : {exercise.folder(), exercise.folder().parent_path()}) {
        for (const fs::path& file : fs::directory_iterator(folder)) {
            if (is_header(file)) headers.push_back(file);
        }
    }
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
        for (const fs::path& header : headers_for(exercise)) headers_.insert(read_file(header).value_or(""));
    }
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
    std::vector<Match> found;
    for (std::size_t index = 0; index < graded_.size(); ++index) {
        const book::Exercise& exercise = *graded_[index];
        if (is_cuda && named.exercise != nullptr && named.exercise->id() == exercise.id()) {
            found.push_back({index, named.strength, named.copy});
            continue;
        }
        // Another exercise's file may have a helper of this name.
        if (is_cuda && named.strength == MatchStrength::has_name) continue;
        if (!contains(text, exercise.name)) continue;
        if (!code) code = toolchain::code_of(text);
        if (defines_function(*code, exercise.name)) found.push_back({index, MatchStrength::defines_function});
    }
    if (found.empty() && is_cuda && named.exercise == nullptr && graded_.size() == 1) found.push_back({});
    return found;
}

}  // namespace warpbook::grader
