// The shape of one warp's access to memory.
#pragma once

#include <optional>

#include "simulator/machine/memory/lanes.hpp"

namespace warpbook::simulator::estimate {

inline constexpr int sector_bytes = 32;
inline constexpr int burst_bytes = 64;  // The least that DRAM reads.
inline constexpr int line_bytes = 128;
inline constexpr int piece_bytes = 256;

// A bit for each byte of a piece of memory.
using ByteMask = std::array<std::uint64_t, piece_bytes / burst_bytes>;

int bytes_in(const ByteMask& mask);
// A bit for each sector that has any of the bytes.
unsigned sectors_of(const ByteMask& mask);
int lines_with(unsigned sectors);

// The lanes' bytes, piece by piece.
class Request {
public:
    struct Part {
        std::uint64_t piece;  // Its address over piece_bytes.
        ByteMask bytes;
    };

    // The bytes lie within one burst.
    void add(std::uint64_t address, int bytes);

    const Part* begin() const { return parts_.data(); }
    const Part* end() const { return parts_.data() + size_; }
    int bytes() const;
    int sectors() const;
    int lines() const;

private:
    std::array<Part, 4 * machine::warp_size> parts_;  // A lane's 16 bytes of local memory lie in four places.
    int size_ = 0;
};

struct LaneAddresses {
    const machine::PerLane<std::uint64_t>& offsets;
    machine::Mask mask;
    int bytes;

    // The passes through the 32 banks, and the fewest that so many lanes can take.
    struct Passes {
        int taken = 0;
        int least = 0;
    };
    // Eight-byte accesses are served half a warp at a time, and sixteen-byte ones a quarter. With
    // `pairs_share`, twice as many are if each lane has a neighbour's address.
    Passes passes(bool pairs_share) const;

    // The most lanes in one bank, and at one address.
    struct Crowding {
        int in_bank = 0;
        int at_address = 0;
    };
    Crowding crowding() const;

    // If the first few lanes are evenly spaced.
    std::optional<std::int64_t> stride() const;
};

}  // namespace warpbook::simulator::estimate
