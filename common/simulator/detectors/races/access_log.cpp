#include "simulator/detectors/races/access_log.hpp"

#include <algorithm>

namespace warpbook::simulator::detectors {

void AccessLog::resume_block(std::uint64_t block) {
    if (turns_.back().start == now()) turns_.pop_back();
    if (turns_.empty() || turns_.back().block != block) turns_.push_back({now(), block});
}

Moment AccessLog::moment(Time time, int lane) const {
    const Turn& turn = time >= turns_.back().start
                           ? turns_.back()
                           : *std::prev(std::ranges::upper_bound(turns_, time, {}, &Turn::start));
    return {{turn.block, entries_[time] % machine::warp_size * machine::warp_size + lane}, time};
}

void AccessLog::keep_only(std::vector<Time>& wanted) {
    std::vector<Turn> turns{Turn{}};
    auto turn = turns_.begin();
    Time kept = 1;
    wanted[0] = 0;
    for (Time time = 1; time < now(); ++time) {
        if (wanted[time] == 0) continue;
        while (turn + 1 != turns_.end() && turn[1].start <= time) ++turn;
        if (turns.back().block != turn->block) turns.push_back({kept, turn->block});
        entries_[kept] = entries_[time];
        wanted[time] = kept++;
    }
    entries_.resize(kept);
    turns_ = std::move(turns);
    recent_ = {};
}

std::uint32_t AccessLog::number_of(const AccessKind& kind) {
    const auto [known, added] = numbers_.try_emplace(kind, kinds_.size());
    if (added) kinds_.push_back(kind);
    return known->second;
}

}  // namespace warpbook::simulator::detectors
