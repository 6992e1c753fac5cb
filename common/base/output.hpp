// How a child process reports back: by what it prints, and on a channel that its printing cannot reach.
#pragma once

#include <cstdint>
#include <string>

namespace warpbook {

// The start of what a program printed.
struct Output {
    std::string text{};
    std::int64_t total_bytes = 0;
};

// In the child's environment, this holds the number of the channel's file descriptor.
inline constexpr const char* channel_variable = "WARPBOOK_CHANNEL";

}  // namespace warpbook
