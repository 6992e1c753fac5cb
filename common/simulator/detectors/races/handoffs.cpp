#include "simulator/detectors/races/handoffs.hpp"

#include <algorithm>
#include <set>

namespace warpbook::simulator::detectors {

using machine::Ordering;
using machine::Scope;

// Goes backwards through what the later thread acquired, and what those who released that had acquired.
class Handoffs::Search {
public:
    Search(const Handoffs& handoffs, const Moment& earlier, Gap overlooked)
        : handoffs_(handoffs), earlier_(earlier), overlooked_(overlooked) {}

    bool reaches(const Later& later) {
        const bool may_be_stale =
            later.may_be_cached && later.view.moment.thread.block != earlier_.thread.block;
        if (reaches(later.view, may_be_stale, [](const Moment&) { return true; })) return true;
        while (!open_.empty()) {
            const Log& log = *open_.back();
            Prefix& prefix = prefixes_[&log];
            if (prefix.followed == prefix.length) {
                open_.pop_back();
                continue;
            }
            const Release& release = log.releases[prefix.followed++];
            const Demand demand = demand_for(prefix.readers.contains(release.view.moment.thread.block));
            const auto is_passed_on = [&](const Moment& read) {
                return handoffs_.publishes(release, read, demand);
            };
            if (release.view.moment.time >= earlier_.time && reaches(release.view, false, is_passed_on))
                return true;
        }
        return false;
    }

private:
    // The releases of one log that have been read.
    struct Prefix {
        std::size_t followed = 0;
        std::size_t length = 0;
        std::set<std::uint64_t> readers{};  // Blocks.
    };

    Demand demand_for(bool one_block) const {
        return {one_block || overlooked_ == Gap::fence_scope ? Scope::block : Scope::device,
                overlooked_ != Gap::acquiring_fence};
    }

    template <class Filter>
    bool reaches(const View& view, bool may_be_stale, Filter is_passed_on) {
        const std::uint64_t block = view.moment.thread.block;
        const auto found = handoffs_.acquisitions_.find(block);
        if (found == handoffs_.acquisitions_.end()) return false;
        const Demand demand = demand_for(block == earlier_.thread.block);
        for (std::size_t index = found->second.size(); index-- > 0;) {
            const Acquisition& one = found->second[index];
            if (one.read.moment.time < earlier_.time) break;
            if (!view.sees(one.read.moment) || !is_passed_on(one.read.moment)) continue;
            // NVIDIA's own examples draw a ticket with no fence after it. A lock needs one, and so does a
            // read that says it is relaxed, and a wait that is followed by a load from the cache.
            const bool needs_fence = one.log->is_lock || one.read.ordering == Ordering::relaxed ||
                                     (one.read.waits && may_be_stale);
            const auto is_acquired = [&](Demand wanted) {
                return !needs_fence || handoffs_.is_acquired(one.read, view.moment.time, wanted);
            };
            if (is_acquired(demand) && includes_earlier(one, demand)) return true;
            if (!is_acquired(demand_for(true))) continue;
            Prefix& prefix = prefixes_[one.log];
            prefix.readers.insert(block);
            if (one.length > prefix.length) open_.push_back(one.log);
            prefix.length = std::max(prefix.length, one.length);
        }
        return false;
    }

    bool includes_earlier(const Acquisition& one, Demand demand) const {
        const auto found = one.log->by_block.find(earlier_.thread.block);
        if (found == one.log->by_block.end()) return false;
        for (auto index = std::ranges::lower_bound(found->second, one.length);
             index != found->second.begin();) {
            const Release& release = one.log->releases[*--index];
            if (release.view.moment.time < earlier_.time) return false;
            if (handoffs_.publishes(release, earlier_, demand)) return true;
        }
        return false;
    }

    const Handoffs& handoffs_;
    Moment earlier_;
    Gap overlooked_;
    std::map<const Log*, Prefix> prefixes_;
    std::vector<const Log*> open_;
};

void Handoffs::fence(const View& view, machine::Mask lanes, machine::Fence fence) {
    fences_[view.moment.thread.block].push_back({view, lanes, fence});
    ++entries_;
}

void Handoffs::release(Flag flag, const View& view, const std::optional<FlagRead>& taken) {
    Log& log = logs_[flag];
    // Nobody else writes a lock while it is held.
    const bool unlocks =
        taken && (log.releases.empty() || log.releases.back().view.moment.time <= taken->moment.time);
    log.is_lock |= unlocks;
    log.by_block[view.moment.thread.block].push_back(log.releases.size());
    log.releases.push_back({view, unlocks ? taken : std::nullopt});
    ++entries_;
}

bool Handoffs::acquire(Flag flag, const FlagRead& read) {
    const auto found = logs_.find(flag);
    if (found == logs_.end()) return false;
    const Log& log = found->second;
    const machine::Thread thread = read.moment.thread;
    std::size_t& seen = lengths_seen_[{&log, thread.block, thread.number, read.ordering}];
    if (seen == log.releases.size()) return false;
    seen = log.releases.size();
    acquisitions_[thread.block].push_back({read, &log, seen});
    ++entries_;
    return true;
}

bool Handoffs::orders(const Moment& earlier, const Later& later, Gap overlooked) const {
    return Search(*this, earlier, overlooked).reaches(later);
}

Handoffs::Gap Handoffs::gap_between(const Moment& earlier, const Later& later) const {
    for (const Gap gap : {Gap::fence_scope, Gap::acquiring_fence}) {
        if (orders(earlier, later, gap)) return gap;
    }
    const std::uint64_t block = later.view.moment.thread.block;
    const auto acquired = acquisitions_.find(block);
    if (acquired == acquisitions_.end() || earlier.thread.block == block) return Gap::unknown;
    for (const Acquisition& one : acquired->second) {
        const auto releases = one.log->by_block.find(earlier.thread.block);
        if (!later.view.sees(one.read.moment) || releases == one.log->by_block.end()) continue;
        const auto speaks_for_it = [&](std::size_t index) {
            const View& view = one.log->releases[index].view;
            return view.moment.thread == earlier.thread || view.sees(earlier);
        };
        if (std::ranges::none_of(releases->second, speaks_for_it)) return Gap::barrier_before_flag;
    }
    return Gap::unknown;
}

machine::Mask Handoffs::LoggedFence::lanes_after(const Moment& earlier) const {
    if (view.has_met(earlier)) return lanes;
    return earlier.warp() == view.moment.warp() ? lanes & machine::lane_bit(earlier.lane()) : 0;
}

std::span<const Handoffs::LoggedFence> Handoffs::fences_between(const Moment& from, Time until) const {
    const auto found = fences_.find(from.thread.block);
    if (found == fences_.end() || until < from.time) return {};
    const auto time_of = [](const LoggedFence& fence) { return fence.view.moment.time; };
    return {std::ranges::upper_bound(found->second, from.time, {}, time_of),
            std::ranges::upper_bound(found->second, until, {}, time_of)};
}

bool Handoffs::is_acquired(const FlagRead& read, Time until, Demand demand) const {
    if (!demand.acquiring_fence || read.ordering == Ordering::acquire) return true;
    return std::ranges::any_of(fences_between(read.moment, until), [&](const LoggedFence& fence) {
        return fence.kind.scope >= demand.scope && fence.lanes_after(read.moment) != 0;
    });
}

bool Handoffs::publishes(const Release& release, const Moment& earlier, Demand demand) const {
    const View& view = release.view;
    if (!view.sees(earlier)) return false;
    // Another thread could have had the lock first, so what is done before the lock's fence is not protected.
    if (release.taken && release.taken->moment.time < earlier.time &&
        !is_acquired(*release.taken, earlier.time, demand))
        return false;
    return std::ranges::any_of(fences_between(earlier, view.moment.time), [&](const LoggedFence& fence) {
        const machine::Mask lanes = fence.lanes_after(earlier);
        if (!fence.kind.releases || fence.kind.scope < demand.scope || lanes == 0) return false;
        return view.has_met(fence.view.moment) || (fence.view.moment.warp() == view.moment.warp() &&
                                                   machine::has_lane(lanes, view.moment.lane()));
    });
}

}  // namespace warpbook::simulator::detectors
