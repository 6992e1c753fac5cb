#include "simulator/detectors/races/flags.hpp"

#include <algorithm>

#include "simulator/machine/execution/block.hpp"

namespace warpbook::simulator::detectors {

bool BlockFlags::note(const machine::Access& access, Time time, Idioms& idioms, const BlockOrder& order,
                      Handoffs& handoffs) {
    const machine::Op& op = idioms.op(access.site);
    const Idioms::Reading reading = idioms.reading(access.site, access.direction);
    if (!reading.used && !fenced_ && held_.empty()) return false;
    if (reading.tested && access.direction == Direction::atomic && !op.is_at_mbarrier) last_ticket_ = time;
    bool synchronized = false;
    for (const int lane : machine::Lanes(access.lanes)) {
        const Handoffs::FlagRead read{{access.warp->thread(lane), time}, op.ordering, reading.waits};
        const machine::Thread thread = read.moment.thread;
        const std::uint64_t address = access.region->address + (*access.offsets)[lane];
        const Handoffs::Flag flag{address, access.region->is_shared() ? access.region->block->number() : 0};
        if (reading.tested) tests_[{address, thread.number}] = time;
        if (reading.used) synchronized |= handoffs.acquire(flag, read);
        // An atomic that changed nothing is a failed attempt at a lock, and hands nothing on.
        if (access.direction != Direction::store && !machine::has_lane(access.changed, lane)) continue;
        const auto taken = note_lock(access, lane, reading.tested ? op.role : machine::Role::store, read);
        if (fenced_) handoffs.release(flag, order.view(read.moment), taken);
        synchronized |= fenced_;
    }
    return synchronized;
}

// A lock is a word that a thread sets by a swap whose result it tests, and then clears. Returns when it was
// taken, if this write clears it.
std::optional<Handoffs::FlagRead> BlockFlags::note_lock(const machine::Access& access, int lane,
                                                        machine::Role role, const Handoffs::FlagRead& read) {
    const std::uint64_t offset = (*access.offsets)[lane];
    const std::uint64_t address = access.region->address + offset;
    const bool clears = std::ranges::all_of(std::span(access.region->data + offset, access.bytes),
                                            [](std::uint8_t byte) { return byte == 0; });
    const auto held = held_.extract(address);
    if (!clears && (role == machine::Role::exchange || role == machine::Role::compare_and_swap))
        held_[address] = read;
    if (!clears || !held || held.mapped().moment.thread != read.moment.thread) return std::nullopt;
    return held.mapped();
}

bool BlockFlags::has_observed(std::uint64_t address, Time written, std::uint32_t thread,
                              const BlockOrder& order) const {
    return std::any_of(tests_.lower_bound({address, 0}), tests_.lower_bound({address + 1, 0}),
                       [&](const auto& test) {
                           const auto& [key, time] = test;
                           return time >= written && order.orders({{0, key.second}, time}, thread);
                       });
}

}  // namespace warpbook::simulator::detectors
