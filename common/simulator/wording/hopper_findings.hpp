// The facts of the mistakes that are made with Hopper's features, and their wording.
#pragma once

#include "simulator/wording/finding_context.hpp"

namespace warpbook::simulator::wording {

struct BarrierHistory {
    struct Phase {
        std::int64_t number = 0;
        std::int64_t arrivals = 0;
        std::int64_t expected_bytes = 0;
        std::int64_t delivered_bytes = 0;
        std::optional<machine::Site> expected_at{};  // Both are the last.
        std::optional<machine::Site> copied_at{};
    };

    machine::Site initialised_at = 0;
    std::int64_t arrivals_needed = 0;
    Phase current{};
    Phase previous{};

    // Whether bytes have come after the phase that expected some had ended, and nothing expects them.
    bool has_overflowed() const {
        return previous.expected_bytes > 0 && current.delivered_bytes > 0 && current.expected_bytes == 0 &&
               current.arrivals == 0;
    }
};

struct MemoryUse {
    // A copy is into or out of shared memory.
    enum class Kind : std::uint8_t { read, write, copy_in, copy_out, product };

    static MemoryUse of(const machine::Access& access, int lane);

    Kind kind = Kind::read;
    machine::Site site = 0;
    machine::Thread thread{};
    int swizzle_bytes = 0;
    int bytes = 1;
};

// Two uses of the same shared memory, of which at least one is an engine's.
struct EngineRace {
    enum class Mistake : std::uint8_t {
        not_awaited,
        wrong_phase,
        too_many_bytes,
        early_refill,
        changed_while_read,
        no_proxy_fence,
        other_swizzle,
    };

    Mistake mistake = Mistake::not_awaited;
    MemoryUse earlier{};
    MemoryUse later{};
    machine::Place place{};
    bool is_committed = true;  // The earlier one, if it is part of a group.
    BarrierHistory barrier{};  // That of the copy into shared memory.
    // For the wrong phase: the wait, and the phase that it should have been for.
    machine::Site wait_site = 0;
    std::int64_t phase = 0;
};

// Lanes of one warp that can never go on.
struct StuckWait {
    machine::Site site = 0;
    machine::Thread first{};
    std::optional<machine::Poll::For> what{};  // Nothing for a barrier of the block.
    BarrierHistory barrier{};
    bool has_missed_a_phase = false;  // The barrier's last phase has ended, and this warp has not seen that.
};

// What the kernel ahead does to some memory.
struct EarlierUse {
    std::string_view kernel{};
    machine::HostStack issued_at{};
    Direction direction = Direction::store;
};

report::Finding explain_use_during_copy(const FindingContext& context, const MemoryUse& copy,
                                        const MemoryUse& use, const machine::Place& place);
report::Finding explain_early_start(const FindingContext& context, const MemoryUse& use,
                                    const machine::Place& place, const EarlierUse& earlier);
report::Finding explain_engine_race(const FindingContext& context, const EngineRace& race);
report::Finding explain_use_before_start(const FindingContext& context, const MemoryUse& use,
                                         std::uint64_t block);
report::Finding explain_use_after_exit(const FindingContext& context, const MemoryUse& use,
                                       std::uint64_t block, bool is_committed);
report::Finding explain_byte_count(const FindingContext& context, const BarrierHistory& barrier);
report::Finding explain_surplus_arrivals(const FindingContext& context, machine::Site site,
                                         machine::Thread thread, const BarrierHistory& barrier);
report::Finding explain_deadlock(const FindingContext& context, std::span<const StuckWait> waits);
report::Finding explain_engine_mistake(const FindingContext& context, machine::Site site,
                                       machine::Thread thread, const machine::EngineMistake& mistake);

}  // namespace warpbook::simulator::wording
