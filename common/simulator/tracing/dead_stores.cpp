#include "simulator/tracing/dead_stores.hpp"

#include <algorithm>
#include <cctype>

namespace warpbook::simulator::tracing {
namespace {

bool is_part_of_a_name(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

// `before` and `after` are the rest of the line.
bool is_assigned_between(std::string_view before, std::string_view after) {
    after.remove_prefix(std::min(after.size(), after.find_first_not_of(' ')));
    if (before.ends_with("++") || before.ends_with("--") || after.starts_with("++") ||
        after.starts_with("--") || after.starts_with("<<=") || after.starts_with(">>="))
        return true;
    if (after.find_first_of("+-*/%&|^") == 0) after.remove_prefix(1);
    return after.starts_with('=') && !after.starts_with("==");
}

}  // namespace

bool has_dead_store(std::string_view variable, int declared_at, std::span<const std::string> source,
                    const std::set<int>& lines_with_code) {
    if (lines_with_code.empty()) return false;
    const int last = std::min(*lines_with_code.rbegin(), static_cast<int>(source.size()));
    for (int line = last; line > std::max(declared_at, 0); --line) {
        std::string_view text = source[line - 1];
        text = text.substr(0, text.find("//"));
        for (std::size_t at = text.find(variable); at != std::string_view::npos;
             at = text.find(variable, at + 1)) {
            const std::string_view before = text.substr(0, at);
            const std::string_view after = text.substr(at + variable.size());
            if ((!before.empty() && (is_part_of_a_name(before.back()) || before.back() == '.')) ||
                (!after.empty() && is_part_of_a_name(after.front())))
                continue;
            if (lines_with_code.contains(line)) return false;
            if (is_assigned_between(before, after)) return true;
        }
    }
    return false;
}

}  // namespace warpbook::simulator::tracing
