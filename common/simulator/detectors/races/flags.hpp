// What one block's threads have done with flags: which they have tested, and which locks they hold.
#pragma once

#include "simulator/detectors/races/handoffs.hpp"
#include "simulator/detectors/races/idioms.hpp"

namespace warpbook::simulator::detectors {

class BlockFlags {
public:
    void fence() { fenced_ = true; }
    bool has_fenced() const { return fenced_; }
    bool has_ticket_since(Time time) const { return last_ticket_ > time; }

    // For a volatile or atomic access. Returns whether it handed anything over, or took anything.
    bool note(const machine::Access& access, Time time, Idioms& idioms, const BlockOrder& order,
              Handoffs& handoffs);
    // Whether the thread comes after a test of this address that saw a write at that time. That needs no
    // fence.
    bool has_observed(std::uint64_t address, Time written, std::uint32_t thread,
                      const BlockOrder& order) const;

private:
    std::optional<Handoffs::FlagRead> note_lock(const machine::Access& access, int lane, machine::Role role,
                                                const Handoffs::FlagRead& read);

    bool fenced_ = false;
    Time last_ticket_ = 0;
    std::map<std::pair<std::uint64_t, std::uint32_t>, Time> tests_;  // By address and thread.
    std::unordered_map<std::uint64_t, Handoffs::FlagRead> held_;     // By address.
};

}  // namespace warpbook::simulator::detectors
