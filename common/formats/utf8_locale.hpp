#pragma once

#include <clocale>

namespace warpbook::formats {

// libarchive turns names into the locale's encoding, and drops those that do not fit.
class Utf8Locale {
public:
    Utf8Locale() {
        static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        before_ = ::uselocale(utf8);
    }
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;
    ~Utf8Locale() { ::uselocale(before_); }

private:
    locale_t before_;
};

}  // namespace warpbook::formats
