// Light searches in source text. None of them decides a verdict: a compiler or a run does.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/encoding.hpp"
#include "report/record/finding.hpp"
#include "toolchain/source.hpp"

namespace warpbook::toolchain {

// Whether the letter can be part of an identifier.
bool is_in_name(char letter);

// The text with comments and the insides of literals blanked, so that offsets and lines stay the same.
std::string code_of(std::string_view text);

// decode_text, for C++. A wrong guess at an older encoding may garble a comment, but never joins it to the
// next line.
std::optional<Decoded> decode_source(std::string_view bytes);

struct Mention {
    int line = 0;
    std::string text{};  // From the start of that line to the closing parenthesis.
};

// The first place in the code where `name` is followed by a parenthesis.
std::optional<Mention> find_function(const Source& source, std::string_view name);

// Whether __device__ or __host__ stands where it would in a lambda.
bool may_have_device_lambda(const Source& source);

// The first character in the code that only looks like ASCII, such as a curly quote.
std::optional<report::Finding> find_stray_character(const Source& source);

}  // namespace warpbook::toolchain
