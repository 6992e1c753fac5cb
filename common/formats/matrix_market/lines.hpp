// Splits a text file into numbered lines and words, and words the errors that point at them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "base/words.hpp"

namespace warpbook::matrix_market {

// Takes UTF-8 and UTF-16, and LF, CRLF or CR. Only a small part of the file is in memory at a time.
class Lines {
public:
    explicit Lines(std::string path);

    // Move to the next line that is not blank, or that is neither blank nor a comment. False at the end.
    bool next();
    bool next_with_data();

    // Takes the line's next word. Empty if there is none.
    std::string_view word();

    // Take the next word as a number. `what` names it in an error: "the row".
    std::int64_t whole_number(std::string_view what);
    float value();

    // Fails if more than a comment is left on the line. `expected` says what a line should hold.
    void require_end(std::string_view expected);

    std::string_view rest() const { return rest_; }
    std::int64_t number() const { return number_; }

    [[noreturn]] void fail(const std::string& problem) const;
    [[noreturn]] void fail_file(const std::string& problem) const;

private:
    enum class Encoding : std::uint8_t { bytes, utf16_little, utf16_big };
    struct Close {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    bool read_more();
    void recognise_start();
    void narrow_from(std::size_t first);

    std::string path_;
    std::unique_ptr<std::FILE, Close> file_;
    Encoding encoding_ = Encoding::bytes;
    std::string text_;
    std::size_t taken_ = 0;  // Of text_.
    bool started_ = false;
    bool after_carriage_return_ = false;
    std::string_view rest_;
    std::int64_t number_ = 0;
};

// A word of the file, shortened and safe to print.
std::string quoted(std::string_view word);

}  // namespace warpbook::matrix_market
