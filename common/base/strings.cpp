#include "base/strings.hpp"

namespace warpbook {

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    while (!text.empty()) {
        const std::size_t end = text.find(separator);
        pieces.push_back(text.substr(0, end));
        text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
    }
    return pieces;
}

std::string joined(const std::vector<std::string>& pieces, std::string_view separator) {
    std::string text;
    for (const std::string& piece : pieces) {
        if (&piece != &pieces.front()) text += separator;
        text += piece;
    }
    return text;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string replaced(std::string text, std::string_view old_text, std::string_view new_text) {
    if (old_text.empty()) return text;
    std::string result;
    std::size_t from = 0;
    for (std::size_t at = text.find(old_text); at != std::string::npos; at = text.find(old_text, from)) {
        result.append(text, from, at - from).append(new_text);
        from = at + old_text.size();
    }
    return result.append(text, from);
}

std::string repeated(std::string_view text, int times) {
    std::string result;
    for (int time = 0; time < times; ++time) result += text;
    return result;
}

}  // namespace warpbook
