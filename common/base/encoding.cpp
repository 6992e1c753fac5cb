#include "base/encoding.hpp"

#include <iconv.h>

#include <cstdint>
#include <memory>

#include "base/strings.hpp"
#include "base/unicode.hpp"

// conda-forge has no uchardet for Arm.
#if __has_include(<uchardet/uchardet.h>)
#include <uchardet/uchardet.h>
#endif

namespace warpbook {
namespace {

// As iconv names it; empty for UTF-8.
std::string encoding_of(std::string_view bytes) {
    using namespace std::string_view_literals;
    if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
    // Other text has no zeros. uchardet takes this for ASCII.
    if (const std::size_t zero = bytes.rfind('\0'); zero != nowhere)
        return zero % 2 == 1 ? "UTF-16LE" : "UTF-16BE";
    if (is_utf8(bytes)) return "";
    std::string name;
#if __has_include(<uchardet/uchardet.h>)
    const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
    uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
    uchardet_data_end(detector.get());
    name = uchardet_get_charset(detector.get());
#endif
    if (name == "SHIFT_JIS") return "CP932";  // The same, except that a backslash does not become a yen sign.
    return name.empty() ? "WINDOWS-1252" : name;
}

// A byte that the encoding lacks stands for the character of its own number, so different names stay
// different.
std::string converted(std::string bytes, const std::string& encoding) {
    iconv_t converter = ::iconv_open("UTF-8", encoding.c_str());
    const bool is_open = reinterpret_cast<std::intptr_t>(converter) != -1;
    std::string text(4 * bytes.size(), '\0');
    char* in = bytes.data();
    char* out = text.data();
    std::size_t in_left = bytes.size();
    std::size_t out_left = text.size();
    while (in_left > 0) {
        if (is_open) {
            ::iconv(converter, &in, &in_left, &out, &out_left);
            ::iconv(converter, nullptr, nullptr, &out,
                    &out_left);  // It may hold a letter back for an accent.
        }
        if (in_left == 0) break;
        const std::size_t written = utf8_of(static_cast<unsigned char>(*in++)).copy(out, out_left);
        out += written;
        out_left -= written;
        --in_left;
    }
    if (is_open) ::iconv_close(converter);
    text.resize(text.size() - out_left);
    return text;
}

}  // namespace

std::optional<Decoded> decode_text(std::string_view bytes) {
    Decoded decoded{std::string(bytes), encoding_of(bytes)};
    std::string& text = decoded.text;
    if (!decoded.encoding.empty()) text = converted(std::move(text), decoded.encoding);
    if (text.find('\0') != nowhere) return std::nullopt;
    if (text.starts_with("\uFEFF")) text.erase(0, 3);
    text = replaced(replaced(std::move(text), "\r\n", "\n"), "\r", "\n");
    return decoded;
}

}  // namespace warpbook
