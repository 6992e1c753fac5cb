// Finds the memory that the lanes of a load, store or atomic point at, and announces those that miss.
#pragma once

#include "simulator/machine/execution/warp.hpp"

namespace warpbook::simulator::machine {

// One region or local variable, and the lanes whose access lies wholly within it.
struct Target {
    Region* region = nullptr;
    const FrameVariable* variable = nullptr;  // If there is no region,
    RowId rows{};                             // and where its offsets count from.
    Mask lanes = 0;
    PerLane<std::uint64_t> offsets;  // The other lanes repeat the first.
    bool is_dense = false;  // All lanes take part, and each one's bytes follow those of the lane before.

    Place place(int lane) const;
};

Place place_in(const FrameVariable& variable, std::int64_t offset);
Place place_in(const Region& region, std::uint64_t address);

// The region that an address is in or was meant for; null for local memory too.
Region* region_near(Warp& warp, std::uint64_t address);
// Each lane's address, as a generic one.
PerLane<std::uint64_t> addresses_in(const Warp& warp, const Address& address);
// Those of the lanes whose `base` is defined. Any other fails the launch.
Mask lanes_with_address(Warp& warp, const Op& op, const Operand& base, Mask lanes);
// Announces the fault, and fails the launch.
void raise_fault(Warp& warp, const Fault& fault);
// The same, for an access that no `Targets` has looked at.
void raise_fault(Warp& warp, const Op& op, int lane, Fault::Cause cause, Direction direction,
                 std::uint64_t address, int bytes);

class Targets {
public:
    // At the op's address.
    Targets(Warp& warp, const Op& op, Mask lanes, Direction direction, int bytes);
    Targets(Warp& warp, const Op& op, Mask lanes, Direction direction, int bytes,
            const PerLane<std::uint64_t>& addresses);

    // Null once every lane has been served or has faulted.
    const Target* next();
    // Announces what was done to the current region.
    void announce(Mask changed = 0) const;

private:
    struct Span {
        std::uint64_t start = 0;  // The address of offset 0.
        std::uint64_t begin = 0;
        std::uint64_t end = 0;
    };

    std::optional<Span> locate(std::uint64_t address);
    void fault(Fault::Cause cause, int lane);

    Warp& warp_;
    const Op& op_;
    Mask remaining_;
    Direction direction_;
    int bytes_;
    PerLane<std::uint64_t> addresses_;
    Target target_;
};

// One lane's bytes of a target. Bytes that were never written get this op as their origin.
Datum read_target(Warp& warp, const Op& op, const Target& target, int lane, int bytes,
                  std::uint32_t offset = 0);
// Returns whether that changed them.
bool write_target(Warp& warp, const Target& target, int lane, int bytes, Datum datum,
                  std::uint32_t offset = 0);

}  // namespace warpbook::simulator::machine
