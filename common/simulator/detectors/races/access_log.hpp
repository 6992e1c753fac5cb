// Who made each of a launch's accesses, and with which instruction, in four bytes for each.
#pragma once

#include "simulator/detectors/races/happens_before.hpp"

namespace warpbook::simulator::detectors {

// What all the accesses of one instruction have in common.
struct AccessKind {
    machine::Site site = 0;
    Direction direction = Direction::load;
    machine::Strength strength = machine::Strength::plain;
    Via via = Via::registers;
    bool awaited = false;            // It stands for the wait that ends an asynchronous copy.
    machine::Mask same_address = 0;  // The lanes, if it is a store and they all had one address.

    auto operator<=>(const AccessKind&) const = default;
};

class AccessLog {
public:
    Time now() const { return entries_.size(); }

    void resume_block(std::uint64_t block);
    // The time of this access. It is that of an equal one since `quiet_since`, so that a loop without
    // synchronisation takes no room.
    Time add(const AccessKind& kind, std::uint32_t warp, Time quiet_since) {
        Recent& recent = recent_[kind.site % recent_.size()];
        if (kinds_[recent.kind] != kind) recent = {0, number_of(kind)};
        if (recent.time < quiet_since) {
            recent.time = now();
            entries_.push_back(recent.kind * machine::warp_size + warp);
        }
        return recent.time;
    }
    // A time of its own for something that is no access.
    Time tick() {
        entries_.push_back(0);
        return now() - 1;
    }

    const AccessKind& kind(Time time) const { return kinds_[entries_[time] / machine::warp_size]; }
    Moment moment(Time time, int lane) const;

    // Drops the times for which `wanted` has 0, and puts each other one's new time there. Order is kept.
    void keep_only(std::vector<Time>& wanted);

private:
    struct Recent {
        Time time = 0;
        std::uint32_t kind = 0;
    };
    struct Turn {
        Time start = 0;
        std::uint64_t block = 0;
    };

    std::uint32_t number_of(const AccessKind& kind);

    std::vector<std::uint32_t> entries_{0};  // By time, a kind and a warp. There is no access at time 0.
    std::vector<Turn> turns_{Turn{}};
    std::vector<AccessKind> kinds_{AccessKind{}};
    std::map<AccessKind, std::uint32_t> numbers_;
    std::array<Recent, 251> recent_{};  // By site.
};

}  // namespace warpbook::simulator::detectors
