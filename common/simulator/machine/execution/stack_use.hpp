// How much of a GPU's stack a recursion would take. A GPU makes room for all other calls by itself.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "simulator/machine/decoding/program.hpp"

namespace warpbook::simulator::machine {

// Of a function's optimised code, which is not the code that runs here.
struct Resources {
    int registers = 0;
    std::uint64_t frame_bytes = 0;
    std::size_t calls_of_itself = 0;  // That the optimiser has not turned into a loop.
};

struct StackLimit {
    std::uint64_t bytes = 0;
    std::function<std::optional<Resources>(std::string_view symbol)> resources_of{};
};

class StackUse {
public:
    struct Recursion {
        std::string_view symbol{};  // Of its latest call.
        std::uint32_t calls = 0;
        std::uint64_t bytes = 0;
    };

    explicit StackUse(StackLimit limit) : limit_(std::move(limit)) {}

    // Is told of every call. Returns whether there is room for it.
    bool enter(const Frame& frame, const ptx::Function& function);

    std::uint64_t limit() const { return limit_.bytes; }
    // The one that took the most so far.
    const Recursion& deepest() const { return deepest_; }

private:
    std::uint64_t bytes_added_by(const Frame& frame, const ptx::Function& function) const;

    StackLimit limit_;
    std::unordered_map<const Frame*, Recursion> known_;
    Recursion deepest_;
};

}  // namespace warpbook::simulator::machine
