// Small string helpers that the standard library lacks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpbook {

inline constexpr std::size_t nowhere = std::string_view::npos;

// The pieces between separators. A separator at the very end starts no further piece.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& pieces, std::string_view separator);
std::string_view trimmed(std::string_view text);
std::string replaced(std::string text, std::string_view old_text, std::string_view new_text);
std::string repeated(std::string_view text, int times);

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

}  // namespace warpbook
