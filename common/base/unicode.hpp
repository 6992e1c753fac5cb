// UTF-8 text as characters: a thin layer over utf8proc.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace warpbook {

struct Character {
    char32_t code = 0;
    std::size_t bytes = 1;
    bool valid = true;
};

// The first character of a text that is not empty. A byte that starts none is one invalid character.
Character first_character(std::string_view text);

bool is_utf8(std::string_view text);
std::string utf8_of(char32_t code);

// With full-width and other variant characters as their plain forms (NFKC).
std::string normalised(std::string_view text);

// For comparing names: the same for any case, and for any way to encode one letter.
std::string folded(std::string_view text);

// The columns that a terminal gives the text.
int columns_of(std::string_view text);

}  // namespace warpbook
