#include "base/unicode.hpp"

#include <utf8proc.h>

#include <array>
#include <cstdlib>
#include <memory>

namespace warpbook {
namespace {

std::string mapped(std::string_view text, utf8proc_uint8_t* (*map)(const utf8proc_uint8_t*)) {
    const std::string plain(text);
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> result(
        map(reinterpret_cast<const utf8proc_uint8_t*>(plain.c_str())), std::free);
    return result ? reinterpret_cast<const char*>(result.get()) : plain;
}

}  // namespace

Character first_character(std::string_view text) {
    utf8proc_int32_t code = 0;
    const auto bytes =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    if (bytes < 0) return {.code = 0xFFFD, .valid = false};
    return {.code = static_cast<char32_t>(code), .bytes = static_cast<std::size_t>(bytes)};
}

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        const Character character = first_character(text);
        if (!character.valid) return false;
        text.remove_prefix(character.bytes);
    }
    return true;
}

std::string utf8_of(char32_t code) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    return {bytes.begin(),
            bytes.begin() + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data())};
}

std::string normalised(std::string_view text) {
    return mapped(text, utf8proc_NFKC);
}

std::string folded(std::string_view text) {
    return mapped(text, utf8proc_NFKC_Casefold);
}

int columns_of(std::string_view text) {
    int columns = 0;
    while (!text.empty()) {
        const Character character = first_character(text);
        columns +=
            character.code == '\t' ? 1 : utf8proc_charwidth(static_cast<utf8proc_int32_t>(character.code));
        text.remove_prefix(character.bytes);
    }
    return columns;
}

}  // namespace warpbook
