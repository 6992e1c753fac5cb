#include "simulator/detectors/stream_order.hpp"

#include <algorithm>

#include "simulator/wording/order_wording.hpp"

namespace warpbook::simulator::detectors {
namespace {

constexpr Direction directions[] = {Direction::store, Direction::atomic, Direction::load};
constexpr std::size_t most_orderings = 256;

bool conflict(Direction one, Direction other) {
    return one != other || one == Direction::store;
}

}  // namespace

void Clock::advance(std::uint32_t stream) {
    if (stream >= counts_.size()) counts_.resize(stream + 1);
    ++counts_[stream];
}

void Clock::join(const Clock& other) {
    counts_.resize(std::max(counts_.size(), other.counts_.size()));
    for (std::uint32_t stream = 0; stream < other.counts_.size(); ++stream)
        counts_[stream] = std::max(counts_[stream], other[stream]);
}

bool Clock::includes(const Clock& other) const {
    for (std::uint32_t stream = 0; stream < other.counts_.size(); ++stream) {
        if (other[stream] > (*this)[stream]) return false;
    }
    return true;
}

std::optional<report::Finding> StreamOrder::issued(const Operation& operation, Footprint&& footprint) {
    const auto shared = std::make_shared<const Operation>(operation);
    std::optional<report::Finding> finding;
    for (auto& [region, touches] : footprint) {
        std::vector<Pending>& pending = pending_[region];
        // What this repeats and follows need not be kept, so a loop of launches leaves one entry.
        std::erase_if(pending, [&, &now = touches](const Pending& old) {
            return operation.clock.includes(old.operation->id) && old.touches == now;
        });
        // The latest is the one to wait for: that takes in those before it.
        for (auto earlier = pending.rbegin(); earlier != pending.rend() && !finding; ++earlier) {
            if (!operation.clock.includes(earlier->operation->id))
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
                conflict(first, second) ? earlier.touches[first].common(touches[second]) : std::nullopt;
            if (!run) continue;
            const std::uint64_t width = std::max(touches.access_bytes, earlier.touches.access_bytes);
            return explain_unordered(sources_, orderings_,
                                     {*earlier.operation, first, second, region, run->begin, width}, later);
        }
    }
    return std::nullopt;
}

std::optional<report::Finding> StreamOrder::host_accessed(const machine::Region& region, Ranges::Run bytes,
                                                          Direction direction) {
    const auto found = pending_.find(&region);
    if (found == pending_.end()) return std::nullopt;
    for (std::size_t latest = found->second.size(); latest-- > 0;) {
        const Pending& pending = found->second[latest];
        for (const Direction earlier : directions) {
            const auto run =
                conflict(earlier, direction) ? pending.touches[earlier].common(bytes) : std::nullopt;
            if (!run) continue;
            const std::uint64_t width = bytes.end - bytes.begin;
            return explain_host_access(
                sources_, orderings_,
                {*pending.operation, earlier, direction, region, run->begin, width <= 16 ? width : 1});
        }
    }
    return std::nullopt;
}

std::optional<report::Finding> StreamOrder::host_frees(const machine::Region& region) {
    const auto found = pending_.find(&region);
    if (found == pending_.end() || found->second.back().operation->role == Role::allocation)
        return std::nullopt;
    const Pending& last = found->second.back();
    const Direction direction = last.touches[Direction::load].empty() ? Direction::store : Direction::load;
    return explain_host_free(sources_, orderings_,
                             {*last.operation, direction, Direction::store, region, 0, 1});
}

void StreamOrder::host_waited(const Clock& complete) {
    for (auto& [region, pending] : pending_)
        std::erase_if(pending, [&](const Pending& one) { return complete.includes(one.operation->id); });
    std::erase_if(pending_, [](const auto& entry) { return entry.second.empty(); });
}

void StreamOrder::remember(Ordering ordering) {
    if (orderings_.size() == most_orderings) orderings_.pop_back();
    orderings_.push_front(std::move(ordering));
}

}  // namespace warpbook::simulator::detectors
