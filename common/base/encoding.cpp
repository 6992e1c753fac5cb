#include "base/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>

#include "base/strings.hpp"
#include "base/unicode.hpp"

namespace warpbook {
namespace {

using namespace std::string_view_literals;

struct Encoding {
    const char* iconv_name;
    const char* name;
};

struct Mark {
    std::string_view bytes;
    Encoding encoding;
};

// UTF-32LE comes before UTF-16LE, whose mark it starts with.
constexpr std::array<Mark, 4> byte_order_marks{{
    {"\xFF\xFE\0\0"sv, {"UTF-32LE", "UTF-32"}},
    {"\0\0\xFE\xFF"sv, {"UTF-32BE", "UTF-32"}},
    {"\xFF\xFE"sv, {"UTF-16LE", "UTF-16"}},
    {"\xFE\xFF"sv, {"UTF-16BE", "UTF-16"}},
}};

constexpr Encoding shift_jis{"CP932", "Shift-JIS"};

constexpr Encoding big5{"BIG5", "Big5"};

std::optional<Decoded> converted(std::string_view bytes, const Encoding& from) {
    iconv_t converter = ::iconv_open("UTF-8", from.iconv_name);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
    std::string input(bytes);
    std::string text(4 * bytes.size(), '\0');
    char* in = input.data();
    char* out = text.data();
    std::size_t in_left = input.size();
    std::size_t out_left = text.size();
    ::iconv(converter, &in, &in_left, &out, &out_left);
    ::iconv_close(converter);
    if (in_left != 0) return std::nullopt;
    text.resize(text.size() - out_left);
    return Decoded{text, from.name};
}

// Source code is mostly ASCII, so in UTF-16 every other byte is zero.
std::optional<Decoded> unmarked_utf16(std::string_view bytes) {
    std::array<std::size_t, 2> zeros{};
    for (std::size_t index = 0; index < bytes.size(); ++index)
        zeros.at(index % 2) += bytes[index] == 0 ? 1 : 0;
    if (std::max(zeros[0], zeros[1]) < bytes.size() / 4) return std::nullopt;
    return converted(bytes, {zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE", "UTF-16"});
}

// Western text has accented letters and quotes one at a time, or two inside a word. East Asian text has runs.
bool looks_western(std::string_view bytes) {
    const auto at = [&](std::size_t index) {
        return index < bytes.size() ? static_cast<unsigned char>(bytes[index]) : '\n';
    };
    for (std::size_t start = 0; start < bytes.size(); ++start) {
        if (at(start) < 0x80) continue;
        std::size_t end = start;
        while (at(end) >= 0x80) ++end;
        const bool inside_word = std::isalpha(at(start - 1)) != 0 && std::isalpha(at(end)) != 0;
        const bool spaces =
            bytes.substr(start, end - start).find_first_not_of('\xA0') == std::string_view::npos;
        if (end - start > (inside_word ? 2U : 1U) && !spaces) return false;
        if (at(end) == '\\' && std::isspace(at(end + 1)) != 0) return false;
        start = end;
    }
    return true;
}

bool has_kana(std::string_view text) {
    return contains(text, "\xE3\x81") || contains(text, "\xE3\x82") || contains(text, "\xE3\x83");
}

// Big5 puts its everyday characters first, while GBK spreads them over all lead bytes.
bool is_everyday_big5(std::string_view bytes) {
    int balance = 0;
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        const auto lead = static_cast<unsigned char>(bytes[index]);
        if (lead < 0x80) continue;
        balance += lead <= 0xC6 ? 1 : -9;
        ++index;
    }
    return balance > 0;
}

// Most bytes are valid in several of these, so the strictest tests come first.
std::optional<Decoded> east_asian(std::string_view bytes) {
    if (auto decoded = converted(bytes, shift_jis); decoded && has_kana(decoded->text)) return decoded;
    if (auto decoded = converted(bytes, {"GB2312", "GBK"})) return decoded;
    if (auto decoded = converted(bytes, big5); decoded && is_everyday_big5(bytes)) return decoded;
    if (auto decoded = converted(bytes, {"GB18030", "GBK"})) return decoded;
    return converted(bytes, shift_jis);
}

std::optional<Decoded> legacy(std::string_view bytes) {
    if (auto decoded = looks_western(bytes) ? std::nullopt : east_asian(bytes)) return decoded;
    if (auto western = converted(bytes, {"CP1252", "Windows-1252"})) return western;
    return converted(bytes, {"ISO-8859-1", "Latin-1"});
}

std::optional<Decoded> as_utf8(std::string_view bytes) {
    for (const Mark& mark : byte_order_marks) {
        if (bytes.starts_with(mark.bytes)) return converted(bytes.substr(mark.bytes.size()), mark.encoding);
    }
    if (bytes.find('\0') != std::string_view::npos) return unmarked_utf16(bytes);
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    return is_utf8(bytes) ? Decoded{std::string(bytes)} : legacy(bytes);
}

}  // namespace

std::optional<Decoded> decode_text(std::string_view bytes) {
    std::optional<Decoded> decoded = as_utf8(bytes);
    if (!decoded || decoded->text.find('\0') != std::string::npos) return std::nullopt;
    decoded->text = replaced(replaced(decoded->text, "\r\n", "\n"), "\r", "\n");
    return decoded;
}

std::string decode_name(std::string_view bytes) {
    if (is_utf8(bytes)) return std::string(bytes);
    // DOS keeps its accented letters where Windows and Latin-1 have only signs.
    const bool from_dos = looks_western(bytes) && std::ranges::any_of(bytes, [](unsigned char byte) {
                              return byte >= 0x80 && byte <= 0xA5;
                          });
    return (from_dos ? converted(bytes, {"CP437", "CP437"}) : legacy(bytes)).value_or(Decoded{"?"}).text;
}

}  // namespace warpbook
