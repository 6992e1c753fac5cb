// Plain words for the compiler's messages that a beginner meets first, and that do not name their cause.
#pragma once

#include <string>
#include <string_view>

namespace warpbook::toolchain {

// `code` is the file without comments, and `line` is the one that `message` is about, or 0 if that is not
// known. Empty if there is nothing to add.
std::string compile_advice(std::string_view message, std::string_view code = {}, int line = 0);

}  // namespace warpbook::toolchain
