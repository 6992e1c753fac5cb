#include "grader/outputs/labels.hpp"

#include <algorithm>
#include <cctype>

#include "base/strings.hpp"
#include "base/unicode.hpp"

namespace warpbook::grader {
namespace {

constexpr std::size_t longest_file_name = 120;

bool is_control(char32_t code) {
    return code < ' ' || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E);
}

bool is_windows_device(const std::string& name) {
    const std::string start = folded(name.substr(0, name.find('.')));
    const bool port = start.size() == 4 && (start.starts_with("com") || start.starts_with("lpt")) &&
                      start.back() >= '0' && start.back() <= '9';
    return port || start == "con" || start == "prn" || start == "aux" || start == "nul";
}

}  // namespace

std::string one_line(std::string_view text) {
    std::string line;
    while (!text.empty()) {
        const Character character = first_character(text);
        line += !character.valid             ? "\uFFFD"
                : is_control(character.code) ? " "
                                             : text.substr(0, character.bytes);
        text.remove_prefix(character.bytes);
    }
    return line;
}

std::string label_of(std::string_view id, std::string_view name) {
    if (name.empty() || id.empty() || name == id) return one_line(name.empty() ? id : name);
    return one_line(name) + " (" + one_line(id) + ")";
}

std::string FileNames::next(const Student& student) {
    const bool named = !student.name.empty() && student.name != student.id;
    const std::string wanted = one_line(named ? student.id + "_" + student.name : student.id);
    std::string stem;
    for (std::string_view rest = wanted; !rest.empty() && stem.size() < longest_file_name;) {
        const Character character = first_character(rest);
        const bool safe = character.bytes > 1 || std::isalnum(rest[0]) != 0 ||
                          (contains("-.@", rest.substr(0, 1)) && !stem.empty() && rest.size() > 1);
        stem += safe ? rest.substr(0, character.bytes) : "_";
        rest.remove_prefix(character.bytes);
    }
    if (stem.empty() || is_windows_device(stem)) stem.insert(0, "_");

    std::string name = stem;
    for (int copy = 2; !taken_.insert(folded(name)).second; ++copy) name = stem + "_" + std::to_string(copy);
    return name;
}

}  // namespace warpbook::grader
