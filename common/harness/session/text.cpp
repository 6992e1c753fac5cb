#include "harness/text.hpp"

#include <cstdio>

#include "base/words.hpp"

namespace warpbook::harness::detail {

void append_words(std::string& to, std::string_view words) {
    to += words;
}

void append_integer(std::string& to, std::int64_t number) {
    to += grouped(number);
}

void append_real(std::string& to, double number) {
    char digits[32];
    std::snprintf(digits, sizeof digits, "%g", number);
    to += digits;
}

}  // namespace warpbook::harness::detail
