#include "simulator/detectors/stream_order.hpp"

#include <algorithm>

namespace warpbook::simulator::detectors {
namespace {

constexpr Direction directions[] = {Direction::store, Direction::atomic, Direction::load};
constexpr std::size_t most_sync_calls = 256;
constexpr std::size_t most_kept_for_other_threads = 32;  // For each region.

bool can_conflict(Direction one, Direction other) {
    return one != other || one == Direction::store;
}

}  // namespace

std::optional<report::Finding> StreamOrder::issued(const Operation& operation, Footprint&& footprint) {
    const auto shared = std::make_shared<Operation>(operation);
    std::optional<report::Finding> finding;
    for (auto& [region, touches] : footprint) {
        std::vector<Pending>& pending = pending_[region];
        // Forget an earlier operation that this one follows and repeats, so that a loop leaves one entry.
        std::erase_if(pending, [&, &now = touches](const Pending& old) {
            return operation.clock.includes(old.operation->id) && old.touches == now;
        });
        // Blame the latest, since a wait for that would cover those before it too.
        for (auto earlier = pending.rbegin(); earlier != pending.rend() && !finding; ++earlier) {
            const bool handed_over = earlier->operation->flag_seen && earlier->touches.has_fence;
            if (!operation.clock.includes(earlier->operation->id) && !handed_over)
                finding = compare(*region, *earlier, operation, touches);
        }
        pending.push_back({shared, std::move(touches)});
    }
    return finding;
}

std::optional<report::Finding> StreamOrder::compare(const machine::Region& region, const Pending& earlier,
                                                    const Operation& later, const Touches& touches) {
    // A kernel that works in place is best described by its read.
    for (const Direction second : {Direction::load, Direction::store, Direction::atomic}) {
        for (const Direction first : {Direction::load, Direction::store, Direction::atomic}) {
            const auto run =
                can_conflict(first, second) ? earlier.touches[first].common(touches[second]) : std::nullopt;
            if (!run) continue;
            const std::uint64_t width = std::max(touches.access_bytes, earlier.touches.access_bytes);
            return wording::explain_unordered(
                sources_, sync_calls_, {*earlier.operation, first, second, region, run->begin, width}, later);
        }
    }
    return std::nullopt;
}

std::optional<report::Finding> StreamOrder::host_accessed(const machine::Region& region, Ranges::Run bytes,
                                                          Direction direction, bool atomically) {
    const auto found = pending_.find(&region);
    if (found == pending_.end()) return std::nullopt;
    const VectorClock& known = known_();
    for (std::size_t latest = found->second.size(); latest-- > 0;) {
        const Pending& pending = found->second[latest];
        const Operation& operation = *pending.operation;
        if (known.includes(operation.id) || operation.talked_to_host) continue;
        const bool handed_over = operation.flag_seen && pending.touches.has_fence;
        for (const Direction earlier : directions) {
            if (!can_conflict(earlier, direction) || (atomically && earlier == Direction::atomic)) continue;
            if (earlier != Direction::store &&
                (handed_over || (operation.flag_seen && earlier == Direction::load)))
                continue;
            const auto run =
                (handed_over ? pending.touches.unfenced : pending.touches[earlier]).common(bytes);
            if (!run) continue;
            const std::uint64_t width = bytes.end - bytes.begin;
            return wording::explain_host_access(
                sources_, sync_calls_,
                {*pending.operation, earlier, direction, region, run->begin, width <= 16 ? width : 1});
        }
    }
    return std::nullopt;
}

VectorClock StreamOrder::host_polled(const machine::Region& region, Ranges::Run bytes) {
    VectorClock complete;
    const auto found = pending_.find(&region);
    if (found == pending_.end()) return complete;
    for (const Pending& pending : found->second) {
        if (!pending.touches.flags.common(bytes)) continue;
        pending.operation->flag_seen = true;
        VectorClock before = pending.operation->clock;
        before.retreat(pending.operation->id.lane);
        complete.join(before);
    }
    return complete;
}

std::optional<report::Finding> StreamOrder::host_frees(const machine::Region& region) {
    const auto found = pending_.find(&region);
    if (found == pending_.end()) return std::nullopt;
    const auto latest = std::find_if(found->second.rbegin(), found->second.rend(), [&](const Pending& one) {
        return !known_().includes(one.operation->id);
    });
    if (latest == found->second.rend() || latest->operation->role == wording::MemoryRole::allocation)
        return std::nullopt;
    const Pending& last = *latest;
    const Direction direction = last.touches[Direction::load].empty() ? Direction::store : Direction::load;
    return wording::explain_host_free(sources_, sync_calls_,
                                      {*last.operation, direction, Direction::store, region, 0, 1});
}

void StreamOrder::host_waited(const VectorClock& complete, bool is_only_thread) {
    for (auto& [region, pending] : pending_) {
        const std::size_t kept = is_only_thread || region->freed ? 0 : most_kept_for_other_threads;
        std::size_t remaining = pending.size();
        std::erase_if(pending, [&](const Pending& one) {
            const bool is_old = remaining-- > kept;
            if (!complete.includes(one.operation->id)) return false;
            one.operation->waited_for = true;
            return is_old;
        });
    }
    std::erase_if(pending_, [](const auto& entry) { return entry.second.empty(); });
}

void StreamOrder::remember(SyncCall sync_call) {
    sync_call.sequence = next_sequence();
    if (sync_calls_.size() == most_sync_calls) sync_calls_.pop_back();
    sync_calls_.push_front(std::move(sync_call));
}

}  // namespace warpbook::simulator::detectors
