// From bytes, however they were saved, to text. Sources, sheets and the names in archives all come through
// here.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpbook {

struct Decoded {
    std::string text{};      // UTF-8 with LF line ends and no byte-order mark.
    std::string encoding{};  // What it was read as; empty for UTF-8.
};

// Nothing if the text would hold a zero. An older encoding is uchardet's guess, which needs about a dozen
// characters to be right, so tell the user what it was.
std::optional<Decoded> decode_text(std::string_view bytes);

}  // namespace warpbook
