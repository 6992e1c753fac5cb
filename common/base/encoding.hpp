// From the bytes of a file, however it was saved, to clean text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpbook {

struct Decoded {
    std::string text{};      // UTF-8 with LF line ends and no byte-order mark.
    std::string encoding{};  // What it was read as; empty for UTF-8.
};

// Nothing if the bytes are not text.
std::optional<Decoded> decode_text(std::string_view bytes);

// A file's name as UTF-8. Old zip files spell names in the code page of whoever made them.
std::string decode_name(std::string_view bytes);

}  // namespace warpbook
