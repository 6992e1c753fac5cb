#include "simulator/estimate/atomic_queues.hpp"

#include <map>

namespace warpbook::simulator::estimate {
namespace {

// So many bytes in a row belong to one slice of the L2 cache, which serves one sector at a time.
constexpr int slice_bytes = 512;

}  // namespace

int AtomicQueues::add(AccessTally& tally, const LaneAddresses& lanes, bool is_real) {
    int all_turns = 0;
    for (machine::Mask left = lanes.mask; left != 0;) {
        const std::uint64_t sector = lanes.offsets[machine::first_lane(left)] / sector_bytes;
        const machine::Mask here = left & machine::lanes_where([&](int lane) {
                                       return lanes.offsets[lane] / sector_bytes == sector;
                                   });
        left &= ~here;
        const int turns = LaneAddresses{lanes.offsets, here, lanes.bytes}.crowding().at_address;
        const std::uint64_t address = tally.buffer->address + sector * sector_bytes;
        join(address, slice_bytes, turns * card_.atomic_ns, tally);
        if (is_real) join(address, sector_bytes, turns * card_.float_atomic_ns, tally);
        all_turns += turns;
    }
    return all_turns;
}

void AtomicQueues::join(std::uint64_t address, int unit, double nanoseconds, AccessTally& tally) {
    Queue& queue = queues_[address - address % unit + (unit == sector_bytes ? 1 : 0)];
    queue = {queue.nanoseconds + nanoseconds, queue.blocks + (queue.last_block == blocks_ ? 0 : 1), blocks_,
             &tally};
}

void AtomicQueues::charge(double blocks, double at_once) const {
    std::pair<double, AccessTally*> longest{0, nullptr};
    const auto consider = [&](double nanoseconds, AccessTally* tally) {
        if (nanoseconds > longest.first) longest = {nanoseconds, tally};
    };
    struct Sweep {
        std::uint64_t first = ~0ULL;
        std::uint64_t last = 0;
        double nanoseconds = 0;
        double slices = 0;  // Summed over the blocks.
    };
    std::map<AccessTally*, Sweep> sweeps;
    for (const auto& [address, queue] : queues_) {
        // One that most of the sample joins, the whole grid joins.
        const bool is_common = queue.blocks > 1 && 4 * queue.blocks >= 3 * blocks_;
        consider(is_common ? queue.nanoseconds : queue.nanoseconds * blocks_ / blocks, queue.tally);
        if (address % 2 != 0) continue;
        Sweep& sweep = sweeps[queue.tally];
        sweep = {std::min(sweep.first, address), std::max(sweep.last, address),
                 sweep.nanoseconds + queue.nanoseconds, sweep.slices + queue.blocks};
    }
    // Where the grid moves through a buffer, the blocks that run side by side may still share a few slices.
    for (const auto& [tally, sweep] : sweeps) {
        const double swept = static_cast<double>(sweep.last - sweep.first) / slice_bytes * at_once / blocks;
        consider(sweep.nanoseconds / std::max({1.0, swept, sweep.slices / blocks_}), tally);
    }
    if (longest.second) longest.second->demand[Quantity::queueing_ns] += longest.first;
}

}  // namespace warpbook::simulator::estimate
