#include "formats/matrix_market/lines.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace warpbook::matrix_market {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 16;
constexpr std::size_t longest_line = std::size_t{1} << 20;

constexpr auto is_space = [](char letter) { return letter == ' ' || letter == '\t'; };
constexpr auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };

void skip_spaces(std::string_view& text) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
}

// Like from_chars, but for the whole word, which may start with a plus.
template <typename Number>
std::errc parse(std::string_view word, Number& number) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return end == word.data() + word.size() ? error : std::errc::invalid_argument;
}

}  // namespace

Lines::Lines(std::string path) : path_(std::move(path)), file_(std::fopen(path_.c_str(), "rb")) {
    if (!file_) fail_file(std::string("it cannot be opened: ") + std::strerror(errno) + ".");
}

bool Lines::read_more() {
    text_.erase(0, std::exchange(taken_, 0));
    const std::size_t kept = text_.size();
    text_.resize(kept + chunk_bytes);
    const std::size_t added = std::fread(text_.data() + kept, 1, chunk_bytes, file_.get());
    if (std::ferror(file_.get()) != 0)
        fail_file(std::string("it cannot be read: ") + std::strerror(errno) + ".");
    text_.resize(kept + added);
    if (!std::exchange(started_, true)) recognise_start();
    if (encoding_ != Encoding::bytes) narrow_from(kept);
    // Text that was copied from a web page has no-break spaces.
    for (std::size_t at = 0; (at = text_.find("\xc2\xa0", at)) != std::string::npos;)
        text_[at] = text_[at + 1] = ' ';
    return added > 0;
}

void Lines::recognise_start() {
    // The SuiteSparse collection hands out NAME.tar.gz.
    constexpr std::size_t tar_mark = 257;
    const bool is_tar = text_.size() > tar_mark && text_.compare(tar_mark, 5, "ustar") == 0;
    if (is_tar || text_.starts_with("\x1f\x8b") || text_.starts_with("PK\x03\x04")) {
        fail_file("it is compressed, or an archive. Unpack it, and name the .mtx file inside.");
    }
    if (text_.starts_with("\xef\xbb\xbf")) {
        text_.erase(0, 3);
    } else if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff")) {
        encoding_ = text_.front() == '\xff' ? Encoding::utf16_little : Encoding::utf16_big;
        text_.erase(0, 2);
    }
}

// Only comments can hold anything but ASCII, so other characters need not survive.
void Lines::narrow_from(std::size_t first) {
    const std::size_t low = encoding_ == Encoding::utf16_little ? 0 : 1;
    std::size_t end = first;
    for (std::size_t at = first; at + 1 < text_.size(); at += 2) {
        const char letter = text_[at + 1 - low] == 0 ? text_[at + low] : '?';
        text_[end++] = letter == '\xa0' ? ' ' : letter;
    }
    text_.resize(end);
}

bool Lines::next() {
    for (bool at_end = false; !at_end || taken_ < text_.size();) {
        const std::string_view unread = std::string_view(text_).substr(taken_);
        const auto length =
            static_cast<std::size_t>(std::ranges::find_if(unread, ends_line) - unread.begin());
        if (length == unread.size() && !at_end) {
            if (length > longest_line) {
                ++number_;
                fail("this line is longer than a million characters. Is this a Matrix Market file?");
            }
            at_end = !read_more();
            continue;
        }
        const char ending = length < unread.size() ? unread[length] : '\n';
        taken_ = std::min(taken_ + length + 1, text_.size());
        const bool completes_crlf = after_carriage_return_ && length == 0 && ending == '\n';
        after_carriage_return_ = ending == '\r';
        if (!completes_crlf) ++number_;
        rest_ = unread.substr(0, length);
        skip_spaces(rest_);
        if (!rest_.empty()) return true;
    }
    return false;
}

bool Lines::next_with_data() {
    while (next()) {
        if (!rest_.starts_with('%')) return true;
    }
    return false;
}

std::string_view Lines::word() {
    const std::string_view taken(rest_.begin(), std::ranges::find_if(rest_, is_space));
    rest_.remove_prefix(taken.size());
    skip_spaces(rest_);
    return taken;
}

std::int64_t Lines::whole_number(std::string_view what) {
    const std::string_view digits = word();
    std::int64_t number = 0;
    const std::errc error = parse(digits, number);
    if (error == std::errc{} && number >= 0) return number;
    if (digits.empty()) fail(std::string(what) + " is missing.");
    const char* fault = error == std::errc::invalid_argument ? "is not a whole number."
                        : digits.starts_with('-')            ? "is negative."
                                                             : "is too large.";
    fail(std::string(what) + ", " + quoted(digits) + ", " + fault);
}

float Lines::value() {
    const std::string_view digits = word();
    if (digits.empty()) fail("the value is missing. A file with no values says `pattern` in its first line.");
    double number = 0;
    if (parse(digits, number) != std::errc{}) {
        // Fortran writes 1.5D+03.
        std::string respelt(digits);
        std::ranges::replace_if(
            respelt, [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
        if (parse(respelt, number) == std::errc::invalid_argument) {
            const bool has_comma = digits.find(',') != std::string_view::npos;
            fail("the value, " + quoted(digits) + ", is not a number." +
                 (has_comma ? " Write it with a decimal point, and with no commas." : ""));
        }
        number = std::strtod(respelt.c_str(), nullptr);  // Unlike from_chars, it tells tiny from huge.
    }
    if (std::isnan(number)) fail("the value, " + quoted(digits) + ", is not a number.");
    if (std::isinf(static_cast<float>(number))) {
        fail("the value, " + quoted(digits) + ", is too large for single precision.");
    }
    return static_cast<float>(number);
}

void Lines::require_end(std::string_view expected) {
    if (rest_.empty() || rest_.starts_with('%')) return;
    fail(quoted(word()) + " is one word too many: this line should hold " + std::string(expected) + ".");
}

void Lines::fail(const std::string& problem) const {
    throw std::runtime_error(path_ + ", line " + std::to_string(number_) + ": " + problem);
}

void Lines::fail_file(const std::string& problem) const {
    throw std::runtime_error(path_ + ": " + problem);
}

std::string quoted(std::string_view word) {
    constexpr std::size_t longest = 30;
    std::string shown(word.substr(0, longest));
    std::ranges::replace_if(
        shown, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
    return '"' + shown + (word.size() > longest ? "...\"" : "\"");
}

}  // namespace warpbook::matrix_market
