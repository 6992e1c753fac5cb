// Vector clocks: what is known to have happened.
#pragma once

#include <algorithm>
#include <vector>

#include "simulator/machine/events.hpp"

namespace warpbook::simulator::detectors {

// An agent is anything that gets through a sequence: a warp, a lane that acts without its warp, an mbarrier
// with its phases, a warpgroup with its batches, or a thread with its groups of bulk copies. An epoch is one
// step of that.
struct Epoch {
    std::uint32_t agent = 0;
    std::uint32_t step = 0;
    machine::Mask lanes = 0;  // Those that are meant, if the agent is a warp.
};

// For each agent, how many of its steps are over.
class Clock {
public:
    bool is_over(std::uint32_t agent, std::uint32_t step) const {
        return agent < steps_.size() && step < steps_[agent];
    }
    void advance(std::uint32_t agent, std::uint32_t to) {
        if (agent >= steps_.size()) steps_.resize(agent + 1);
        steps_[agent] = std::max(steps_[agent], to);
    }
    void include(const Clock& other) {
        if (other.steps_.size() > steps_.size()) steps_.resize(other.steps_.size());
        for (std::size_t agent = 0; agent < other.steps_.size(); ++agent)
            steps_[agent] = std::max(steps_[agent], other.steps_[agent]);
    }

private:
    std::vector<std::uint32_t> steps_;
};

struct Knowledge {
    Clock all{};
    Clock fenced{};  // The part of it that has a proxy fence after it.

    void include(const Knowledge& other) {
        all.include(other.all);
        fenced.include(other.fenced);
    }
};

// What each lane of a warp knows. Lanes that have learnt the same share one record.
class LaneKnowledge {
public:
    struct Party {
        machine::Mask lanes = 0;
        Knowledge knowledge{};
    };

    const std::vector<Party>& parties() const { return parties_; }

    // Calls `change` on what those lanes know, and on nothing that others do.
    template <class Change>
    void change(machine::Mask lanes, Change change) {
        for (std::size_t index = 0, count = parties_.size(); index < count; ++index) {
            const machine::Mask others = parties_[index].lanes & ~lanes;
            if (others == parties_[index].lanes) continue;
            if (others != 0) parties_.push_back({others, parties_[index].knowledge});
            parties_[index].lanes &= lanes;
            change(parties_[index].knowledge);
        }
    }

    // Those lanes tell each other all that they know.
    Knowledge& pool(machine::Mask lanes) {
        if (parties_.front().lanes == lanes) return parties_.front().knowledge;
        Party pooled{lanes};
        for (Party& party : parties_) {
            if ((party.lanes & lanes) != 0) pooled.knowledge.include(party.knowledge);
            party.lanes &= ~lanes;
        }
        std::erase_if(parties_, [](const Party& party) { return party.lanes == 0; });
        return parties_.emplace_back(std::move(pooled)).knowledge;
    }

private:
    std::vector<Party> parties_{{machine::all_lanes}};
};

}  // namespace warpbook::simulator::detectors
