// Takes back what trial launches did, when it goes out of scope. It restores only the bytes that they wrote,
// since the host's other threads may be using those beside them.
#pragma once

#include <unordered_map>

#include "simulator/machine/execution/device.hpp"

namespace warpbook::simulator::machine {

class Rehearsal {
public:
    explicit Rehearsal(Device& device)
        : device_(device), printed_(device.printed.size()), clock_(device.clock) {}
    Rehearsal(const Rehearsal&) = delete;
    Rehearsal& operator=(const Rehearsal&) = delete;
    ~Rehearsal();

    // Call it before the lanes write.
    void keep(const Region& region, const PerLane<std::uint64_t>& offsets, Mask lanes, int bytes);

private:
    struct Piece {
        static constexpr std::uint64_t size = 64;

        Mark* marks = nullptr;
        std::uint64_t kept = 0;  // A bit for each byte.
        std::array<std::uint8_t, size> old_data{};
        std::array<Mark, size> old_marks{};
    };

    Device& device_;
    std::size_t printed_;
    std::uint64_t clock_;
    std::unordered_map<std::uint8_t*, Piece> pieces_;
};

}  // namespace warpbook::simulator::machine
