#include "authoring/quotes.hpp"

#include <algorithm>
#include <sstream>

#include "authoring/known_answers.hpp"
#include "base/errors.hpp"
#include "base/strings.hpp"

namespace warpbook::authoring {
namespace {

// With one space round each word, so that only whole words are found in it.
std::string as_words(const std::string& text) {
    std::istringstream words(text);
    std::string spaced = " ";
    for (std::string word; words >> word;) spaced += word + ' ';
    return spaced;
}

std::string place_of(const Quote& quote) {
    return "README.md:" + std::to_string(quote.line) + ": ";
}

bool names_an_answer(const Quote& quote, const book::Exercise& exercise) {
    if (exercise.name != quote.exercise) return false;
    if (quote.answer == "starter" || is_handout(exercise)) return true;
    try {
        return std::ranges::count(read_known_answers(exercise).wrong, quote.answer, &KnownAnswer::name) > 0;
    } catch (const Error&) {
        return true;  // The test of the exercise's list says what is wrong with the file.
    }
}

}  // namespace

std::vector<Quote> read_quotes(const fs::path& lesson) {
    constexpr std::string_view opening = "<!-- verdict of ";
    const std::string text = replaced(read_file(lesson).value_or(""), "\r", "");
    const std::vector<std::string_view> lines = split(text, '\n');
    const auto is_fence = [&](std::size_t index) { return lines[index].starts_with("```"); };
    std::vector<Quote> quotes;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        if (!lines[index].starts_with(opening)) continue;
        const std::string names(
            lines[index].substr(opening.size(), lines[index].rfind(" -->") - opening.size()));
        const std::size_t colon = names.find(": ");
        Quote& quote = quotes.emplace_back(Quote{static_cast<int>(index + 1), names.substr(0, colon),
                                                 colon != nowhere ? names.substr(colon + 2) : ""});
        if (index + 1 == lines.size() || !is_fence(index + 1)) continue;
        for (index += 2; index < lines.size() && !is_fence(index); ++index)
            quote.lines.emplace_back(lines[index]);
    }
    return quotes;
}

Faults quote_faults(const Quote& quote, const std::string& verdict) {
    const std::string printed = as_words(verdict);
    std::size_t at = 0;
    for (const std::string& line : quote.lines) {
        const std::string words = as_words(line);
        at = printed.find(words, at);
        if (at == nowhere) return {place_of(quote) + "the verdict no longer says:" + words};
        at += words.size() - 1;
    }
    return {};
}

Faults stray_quote_faults(const book::Book& book, const book::Exercise& first_of_chapter) {
    Faults faults;
    for (const Quote& quote : read_quotes(first_of_chapter.lesson())) {
        const auto is_its_own = [&](const book::Exercise& exercise) {
            return exercise.chapter == first_of_chapter.chapter && names_an_answer(quote, exercise);
        };
        if (quote.lines.empty()) faults.push_back(place_of(quote) + "no code block follows on the next line");
        if (std::ranges::none_of(book.exercises, is_its_own))
            faults.push_back(place_of(quote) + quote.exercise + " has no known wrong answer \"" +
                             quote.answer + "\"");
    }
    return faults;
}

}  // namespace warpbook::authoring
