// Numbers as they read in a sentence. All is inline, since a check cannot link to the rest of report.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpbook {

// "1,048,576"
inline std::string grouped(std::int64_t number) {
    std::string text = std::to_string(number);
    const std::size_t first_digit = number < 0 ? 1 : 0;
    for (std::size_t end = text.size(); end > first_digit + 3; end -= 3) text.insert(end - 3, 1, ',');
    return text;
}

// "1 element", "2,048 elements"
inline std::string counted(std::int64_t number, std::string_view noun) {
    return grouped(number) + " " + std::string(noun) + (number == 1 ? "" : "s");
}

}  // namespace warpbook
