// Finds the memory that the lanes of a load, store or atomic point at, and announces those that miss.
#pragma once

#include <cstring>

#include "simulator/machine/execution/block.hpp"
#include "simulator/machine/instructions/access/lane_groups.hpp"
#include "simulator/machine/instructions/lanewise.hpp"

namespace warpbook::simulator::machine {

// One region or local variable, and the lanes whose access lies wholly within it.
struct Target {
    Region* region = nullptr;
    const FrameVariable* variable = nullptr;  // If there is no region,
    RowId rows{};                             // and where its offsets count from.
    Mask lanes = 0;
    alignas(Row) PerLane<std::uint64_t> offsets;  // The other lanes repeat the first.
    Spread spread{};

    Place place(int lane) const;
};

template <class T>
T fetch(const std::uint8_t* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

// Each lane's value at its offset from `start`. `is_whole` says that the value is all that a lane accesses.
template <class T>
[[gnu::always_inline]] inline void fetch_lanes(PerLane<T>& values, const std::uint8_t* start,
                                               const Target& target, bool is_whole) {
    if (target.spread.layout == Layout::dense && is_whole) {
        std::memcpy(values.data(), start + target.offsets[0], sizeof values);
        return;
    }
    const unsigned in_step = is_whole ? target.spread.in_step : 0;
#pragma GCC unroll 4
    for (int group = 0; group < lane_groups; ++group) {
        const int first = group * lanes_per_group;
        const std::uint8_t* const at = start + target.offsets[first];
        if ((in_step >> group & 1) != 0) {
            std::memcpy(&values[first], at, lanes_per_group * sizeof(T));
        } else if ((target.spread.alike >> group & 1) != 0) {
            std::fill_n(&values[first], lanes_per_group, fetch<T>(at));
        } else {
            for (int lane = first; lane < first + lanes_per_group; ++lane)
                values[lane] = fetch<T>(start + target.offsets[lane]);
        }
    }
}

// Whether that value is known to be defined in every lane.
template <class T>
[[gnu::always_inline]] inline bool is_all_defined(const Warp& warp, const Target& target, int element,
                                                  bool is_whole) {
    if (!warp.launch.options.keeps_marks) return true;
    alignas(Row) PerLane<T> marks;
    fetch_lanes(marks, target.region->marks + element * sizeof(T), target, is_whole);
    T differences = 0;
    for (const T mark : marks) differences |= mark ^ static_cast<T>(repeated(defined));
    return differences == 0;
}

Place place_in(const FrameVariable& variable, std::int64_t offset);
Place place_in(const Region& region, std::uint64_t address);

// The region that an address is in or was meant for; null for local memory too.
[[gnu::always_inline]] inline Region* region_near(Warp& warp, std::uint64_t address) {
    return addresses::is_shared(address) ? warp.block.shared_near(address)
                                         : warp.launch.device.memory.near(address);
}
// Each lane's address, as a generic one.
PerLane<std::uint64_t> addresses_in(const Warp& warp, const Address& address);
// Those of the lanes whose `base` is defined. Any other fails the launch.
Mask lanes_with_address(Warp& warp, const Op& op, const Operand& base, Mask lanes);
// Announces the fault, and fails the launch.
void raise_fault(Warp& warp, const Fault& fault);
// The same, for an access that no `Targets` has looked at.
void raise_fault(Warp& warp, const Op& op, int lane, Fault::Cause cause, Direction direction,
                 std::uint64_t address, int bytes);
// Announces the mistake, and ends the launch.
[[noreturn]] void refuse(Warp& warp, const Op& op, int lane, const EngineMistake& mistake);
// Does so if the address is one that mapa has given for a rank that the cluster lacks.
void refuse_absent_block(Warp& warp, const Op& op, int lane, std::uint64_t address);

class Targets {
public:
    // At the op's address.
    Targets(Warp& warp, const Op& op, Mask lanes, Direction direction, int bytes)
        : warp_(warp), op_(op), remaining_(lanes), direction_(direction), bytes_(bytes) {
        if (warp.registers.has_spread_undefined()) [[unlikely]]
            remaining_ = lanes_with_address(warp, op, op.address.base, lanes);
    }
    Targets(Warp& warp, const Op& op, Mask lanes, Direction direction, int bytes,
            const PerLane<std::uint64_t>& addresses);

    // Null once every lane has been served or has faulted. For `value_bytes`, see below.
    [[gnu::always_inline]] const Target* next(std::uint32_t value_bytes = 0) {
        if (remaining_ == 0) return nullptr;
        const Target* target = has_addresses_ ? nullptr : all_at_once(value_bytes);
        return target ? target : find_next();
    }
    // Nearly every access has all its lanes inside one region. Null if this one has not. A caller that moves
    // one value for each lane gives its size, and where the access is dense it may then get only the first
    // offset.
    const Target* all_at_once(std::uint32_t value_bytes);
    // For a bulk copy: see Access.
    void set_issuer(int lane) { issuer_ = lane; }
    // Announces what was done to the current region.
    void announce(Mask changed = 0) const {
        if (warp_.launch.has_observers() || op_.strength != Strength::plain) announce_access(changed);
    }

private:
    struct Span {
        std::uint64_t start = 0;  // The address of offset 0.
        std::uint64_t begin = 0;
        std::uint64_t end = 0;
    };

    const Target* find_next();
    void prepare_region();
    void announce_access(Mask changed) const;
    std::optional<Span> locate(std::uint64_t address);
    void fault(Fault::Cause cause, int lane);

    Warp& warp_;
    const Op& op_;
    Mask remaining_;
    Direction direction_;
    int bytes_;
    int issuer_ = 0;
    bool has_addresses_ = false;
    PerLane<std::uint64_t> addresses_;
    Target target_;
};

[[gnu::always_inline]] inline const Target* Targets::all_at_once(std::uint32_t value_bytes) {
    if (remaining_ == 0) return nullptr;
    const Row* const rows = &warp_.registers[op_.address.base.row];
    const bool is_short = op_.address.in_shared_window();
    const int first = first_lane(remaining_);
    const std::uint32_t low = rows[0][first];
    const std::uint64_t address =
        is_short ? addresses::shared_window + static_cast<std::uint32_t>(low + op_.address.offset)
                 : lane_value<std::uint64_t>(rows, first) + op_.address.offset;
    Region* const region = region_near(warp_, address);
    const std::uint32_t size = value_bytes != 0 ? value_bytes : bytes_;
    if (!region || !region->holds(address, size) || (address & (size - 1)) != 0 ||
        (region->kind == Region::Kind::constant && direction_ != Direction::load))
        return nullptr;
    const std::uint64_t offset = address - region->address;
    const LowWords words{
        low, low - static_cast<std::uint32_t>(std::min<std::uint64_t>(offset, low)),
        low + static_cast<std::uint32_t>(std::min<std::uint64_t>(region->bytes - size - offset, ~low)), size,
        offset - low};
    if (!find_offsets(rows, is_short, remaining_, words, target_.offsets, target_.spread)) return nullptr;
    target_.region = region;
    target_.lanes = remaining_;
    remaining_ = 0;
    if (target_.spread.layout == Layout::dense && (value_bytes == 0 || !warp_.launch.is_bare())) {
        for (std::uint64_t lane = 0; lane < warp_size; ++lane)
            target_.offsets[lane] = offset + (lane << std::countr_zero(size));
    }
    if (!region->is_shared()) prepare_region();
    return &target_;
}

// One lane's bytes of a target. Bytes that were never written get this op as their origin.
Datum read_target(Warp& warp, const Op& op, const Target& target, int lane, int bytes,
                  std::uint32_t offset = 0);
// The same at an offset that is known to lie within the region.
inline Datum read_region(Warp& warp, const Op& op, Region& region, std::uint64_t offset, int lane,
                         int bytes) {
    Target target;
    target.region = &region;
    target.offsets[lane] = offset;
    return read_target(warp, op, target, lane, bytes);
}
// Returns whether that changed them.
bool write_target(Warp& warp, const Target& target, int lane, int bytes, Datum datum,
                  std::uint32_t offset = 0);

}  // namespace warpbook::simulator::machine
