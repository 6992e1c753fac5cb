#include "authoring/figures/blocks.hpp"

#include <algorithm>
#include <regex>

#include "authoring/figures/fields.hpp"
#include "base/errors.hpp"
#include "base/strings.hpp"

namespace warpbook::figures {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::string_view opening = "<!-- measured";
constexpr std::string_view middle = "-->";
constexpr std::string_view closing = "<!-- /measured -->";
constexpr std::size_t page_width = 118;

std::size_t characters_in(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

// The width of "- " or "1. " at the start of a line, with the spaces before it; 0 if there is none.
std::size_t bullet_width(const std::string& line) {
    static const std::regex bullet("^ *([-*+]|[0-9]+\\.) ");
    std::smatch found;
    return std::regex_search(line, found, bullet) ? found.length() : 0;
}

bool is_prose(std::string_view line) {
    return !line.empty() && !line.starts_with('|') && !line.starts_with('#') && !line.starts_with("![");
}

// A template's lines, with each paragraph and each item of a list as one.
std::vector<std::string> unwrapped(const Lines& lines) {
    std::vector<std::string> units;
    for (const std::string_view line : lines) {
        if (!units.empty() && is_prose(units.back()) && is_prose(line) &&
            bullet_width(std::string(line)) == 0) {
            units.back() += " " + std::string(trimmed(line));
        } else {
            units.emplace_back(line);
        }
    }
    return units;
}

std::string wrapped(const std::string& paragraph) {
    const std::size_t indent = bullet_width(paragraph);
    std::string text = paragraph.substr(0, indent);
    std::size_t column = indent;
    for (const std::string_view word : split(std::string_view(paragraph).substr(indent), ' ')) {
        // At the start of a line, "2." would begin a list.
        const bool may_start_a_line = bullet_width(std::string(word) + " ") == 0;
        if (column + 1 + characters_in(word) > page_width && column > indent && may_start_a_line) {
            text += "\n" + std::string(indent, ' ');
            column = indent;
        } else if (column > indent) {
            text += ' ';
            ++column;
        }
        text += word;
        column += characters_in(word);
    }
    return text;
}

class BlockFiller {
public:
    BlockFiller(const Measurements& data, const std::string& chapter) : data_(data), chapter_(chapter) {}

    std::string fill(const Lines& lines) {
        std::string text;
        for (const std::string& unit : unwrapped(lines)) {
            const std::string filled = with_fields(unit);
            text += (is_prose(filled) ? wrapped(filled) : filled) + '\n';
        }
        return missing_.empty() ? text : "*" + std::string(not_yet_measured) + "*\n";
    }

    const std::string& missing() const { return missing_; }

private:
    // Braces within backquotes are code.
    std::string with_fields(std::string_view unit) {
        std::string text;
        bool in_code = false;
        for (std::size_t at = 0; at < unit.size(); ++at) {
            if (unit[at] == '`') in_code = !in_code;
            if (unit[at] != '{' || in_code) {
                text += unit[at];
                continue;
            }
            const std::size_t end = unit.find('}', at);
            if (end == nowhere) throw Error("A { is never closed.");
            const std::string_view field = unit.substr(at + 1, end - at - 1);
            try {
                text += field_text(field, data_, chapter_);
            } catch (const NotMeasured& why) {
                // The other fields are still read, so that a misspelt one shows before there is any data.
                if (missing_.empty()) missing_ = "{" + std::string(field) + "}: " + why.what();
            }
            at = end;
        }
        return text;
    }

    const Measurements& data_;
    const std::string& chapter_;
    std::string missing_;
};

}  // namespace

FilledPage fill_blocks(std::string_view page, const Measurements& data, const std::string& chapter) {
    const Lines lines = split(page, '\n');
    const auto opens = [](std::string_view line) { return line.starts_with(opening); };
    FilledPage filled;
    bool in_code = false;
    for (auto line = lines.begin(); line != lines.end(); ++line) {
        filled.text += std::string(*line) + '\n';
        if (line->starts_with("```")) in_code = !in_code;
        if (in_code || !opens(*line)) continue;

        const std::string place = std::to_string(line - lines.begin() + 1) + ": ";
        const auto next_block = std::find_if(line + 1, lines.end(), opens);
        const auto template_end = std::find(line, next_block, middle);
        const auto end = std::find(template_end, next_block, closing);
        if (*line != opening || end == next_block)
            throw Error(
                place +
                "A block needs `<!-- measured`, `-->` and `<!-- /measured -->`, each on a line of its own.");

        for (auto kept = line + 1; kept <= template_end; ++kept) filled.text += std::string(*kept) + '\n';
        BlockFiller filler(data, chapter);
        try {
            filled.text += filler.fill({line + 1, template_end}) + std::string(closing) + '\n';
        } catch (const Error& error) {
            throw Error(place + error.what());
        }
        if (!filler.missing().empty()) filled.missing.push_back(place + filler.missing());
        line = end;
    }
    return filled;
}

}  // namespace warpbook::figures
