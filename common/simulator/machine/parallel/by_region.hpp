// One thread's own state for each region of global memory that it meets.
#pragma once

#include <array>
#include <unordered_map>

#include "simulator/machine/memory/region.hpp"

namespace warpbook::simulator::machine {

template <class State>
class ByRegion {
public:
    // `make` gives the state of a new region.
    template <class Make>
    State& find(const Region& region, Make make) {
        auto*& recent = recent_[region.index % recent_.size()];
        if (!recent || recent->first != &region) [[unlikely]] {
            const auto known = states_.find(&region);
            recent = &*(known != states_.end() ? known : states_.emplace(&region, make()).first);
        }
        return recent->second;
    }

    const std::unordered_map<const Region*, State>& all() const { return states_; }

private:
    std::unordered_map<const Region*, State> states_;
    std::array<std::pair<const Region* const, State>*, 32> recent_{};
};

}  // namespace warpbook::simulator::machine
