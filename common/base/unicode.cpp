#include "base/unicode.hpp"

#include <array>

namespace warpbook {
namespace {

struct Range {
    char32_t first;
    char32_t last;
    int columns;
};

// Combining marks and East Asian wide characters. wcwidth() would need a UTF-8 locale to be installed.
constexpr std::array<Range, 10> unusual_widths{{
    {0x0300, 0x036F, 0},
    {0x1100, 0x115F, 2},
    {0x2E80, 0xA4CF, 2},
    {0xAC00, 0xD7A3, 2},
    {0xF900, 0xFAFF, 2},
    {0xFE30, 0xFE6F, 2},
    {0xFF00, 0xFF60, 2},
    {0xFFE0, 0xFFE6, 2},
    {0x1F300, 0x1FAFF, 2},
    {0x20000, 0x3FFFD, 2},
}};

int columns_of(char32_t code) {
    for (const Range& range : unusual_widths) {
        if (code >= range.first && code <= range.last) return range.columns;
    }
    return 1;
}

}  // namespace

Character first_character(std::string_view text) {
    constexpr Character invalid{.code = 0xFFFD, .bytes = 1, .valid = false};
    constexpr std::array<char32_t, 5> smallest_of_length{0, 0, 0x80, 0x800, 0x10000};

    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return {.code = lead};
    if (lead < 0xC0 || lead > 0xF4) return invalid;
    const std::size_t bytes = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (text.size() < bytes) return invalid;

    char32_t code = lead & (0x7FU >> bytes);
    for (const char next : text.substr(1, bytes - 1)) {
        if ((next & 0xC0) != 0x80) return invalid;
        code = code << 6 | (next & 0x3F);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < smallest_of_length.at(bytes) || code > 0x10FFFF || surrogate) return invalid;
    return {.code = code, .bytes = bytes};
}

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        const Character character = first_character(text);
        if (!character.valid) return false;
        text.remove_prefix(character.bytes);
    }
    return true;
}

int columns_of(std::string_view text) {
    int columns = 0;
    while (!text.empty()) {
        const Character character = first_character(text);
        columns += columns_of(character.code);
        text.remove_prefix(character.bytes);
    }
    return columns;
}

}  // namespace warpbook
