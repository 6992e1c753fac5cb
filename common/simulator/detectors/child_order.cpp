#include "simulator/detectors/child_order.hpp"

namespace warpbook::simulator::detectors {
namespace {

constexpr std::size_t most_parents_touches = 1 << 22;
constexpr std::array every_direction{Direction::load, Direction::store, Direction::atomic};

}  // namespace

std::uint32_t ChildOrder::launched(Child child) {
    children_.push_back(std::move(child));
    return children_.size();
}

void ChildOrder::accessed(const machine::Access& access) {
    if (access.region->is_shared() || children_.empty()) return;
    const Direction direction =
        access.strength == machine::Strength::plain ? access.direction : Direction::atomic;
    Ledger& ledger = by_parent_[access.region][static_cast<int>(direction)];
    ledger.longest = std::max<std::uint64_t>(ledger.longest, access.bytes);
    for (const int lane : machine::Lanes(direction == Direction::store ? access.changed : access.lanes)) {
        const std::uint64_t offset = (*access.offsets)[lane];
        const Touch touch{offset + access.bytes, static_cast<std::uint32_t>(children_.size()), access.site};
        if (const auto known = ledger.touches.find(offset); known != ledger.touches.end()) {
            known->second = touch;
        } else if (has_forgotten_ = ++parents_touches_ > most_parents_touches; !has_forgotten_) {
            ledger.touches.emplace(offset, touch);
        }
    }
}

template <class Explain>
std::optional<report::Finding> ChildOrder::find_conflict(const Ledgers& ledgers, const Footprint& footprint,
                                                         Explain explain) {
    for (const auto& [region, touches] : footprint) {
        const auto known = ledgers.find(region);
        for (int pair = 0; known != ledgers.end() && pair < 9; ++pair) {
            const Direction first = every_direction[pair / 3];
            const Direction second = every_direction[pair % 3];
            if (first == second && first != Direction::store) continue;
            const Ledger& ledger = known->second[pair / 3];
            for (const Ranges::Run& run : touches[second].runs()) {
                for (auto other = ledger.touches.lower_bound(run.begin - std::min(run.begin, ledger.longest));
                     other != ledger.touches.end() && other->first < run.end; ++other) {
                    if (other->second.end <= run.begin) continue;
                    const wording::ChildConflict conflict{*region, std::max(other->first, run.begin),
                                                          touches.access_bytes, first, second};
                    if (auto finding = explain(other->second, conflict)) return finding;
                }
            }
        }
    }
    return std::nullopt;
}

std::optional<report::Finding> ChildOrder::finished(std::uint32_t number, const Footprint& footprint) {
    using Found = std::optional<report::Finding>;
    const Child& child = children_[number - 1];
    Found finding = find_conflict(
        by_parent_, footprint, [&](const Touch& touch, const wording::ChildConflict& conflict) -> Found {
            if (touch.child < number) return std::nullopt;
            return wording::explain_race_with_parent(
                sources_, conflict, sources_.position(parent_.lines(touch.site)), child.name);
        });
    if (finding) return finding;
    finding = find_conflict(
        by_children_, footprint, [&](const Touch& touch, const wording::ChildConflict& conflict) -> Found {
            const Child& earlier = children_[touch.child - 1];
            const auto last = child.after.find(earlier.stream);
            if (last != child.after.end() && last->second >= touch.child) return std::nullopt;
            return wording::explain_unordered_children(sources_, conflict, earlier.name, child.name);
        });
    for (const auto& [region, touches] : footprint) {
        for (const Direction direction : every_direction) {
            Ledger& ledger = by_children_[region][static_cast<int>(direction)];
            for (const Ranges::Run& run : touches[direction].runs()) {
                ledger.touches.emplace(run.begin, Touch{run.end, number});
                ledger.longest = std::max(ledger.longest, run.end - run.begin);
            }
        }
    }
    return finding;
}

}  // namespace warpbook::simulator::detectors
