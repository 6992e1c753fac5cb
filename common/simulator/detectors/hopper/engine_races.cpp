// Shared memory that threads, bulk copies and wgmma use with nothing to order them, or with no proxy fence in
// between.
#include "simulator/detectors/hopper/barrier_ledger.hpp"
#include "simulator/detectors/hopper/ordered_detector.hpp"

namespace warpbook::simulator::detectors {
namespace {

using machine::chunk_bytes;
using machine::Mask;
using wording::EngineRace;
using UseKind = wording::MemoryUse::Kind;

class EngineRaces final : public OrderedDetector {
public:
    using OrderedDetector::OrderedDetector;

    void block_started(const machine::Block& block) override {
        for (auto& [region, chunks] : arrays_) {
            if (region->block != &block) continue;
            for (Chunk& chunk : chunks) chunk.uses.clear();
        }
    }

    void accessed(const machine::Access& access) override {
        if (found_ || !access.region->is_shared()) return;
        const ClusterOrder& order = order_of(*access.warp);
        const UseKind kind = access.direction == Direction::load ? UseKind::read : UseKind::write;
        const machine::Region& region = *access.region;
        std::vector<Chunk>& chunks = chunks_of(region);
        for (Mask rest = access.lanes; rest != 0;) {
            const std::uint64_t number = number_of(region, (*access.offsets)[machine::first_lane(rest)]);
            Use use{access.warp, {}, access.site, 0, kind};
            for (const int lane : machine::Lanes(rest)) {
                if (number_of(region, (*access.offsets)[lane]) != number) break;
                use.lanes |= machine::lane_bit(lane);
                use.bytes_in[lane] = (region.address + (*access.offsets)[lane]) % chunk_bytes;
            }
            rest &= ~use.lanes;
            use.epoch = order.now(*access.warp, use.lanes);
            add(chunks[number], use, order, {&region, number * chunk_bytes - region.address % chunk_bytes});
        }
    }

    void engine_accessed(const machine::EngineAccess& access) override {
        ClusterOrder& order = order_of(*access.warp);
        const UseKind kind = access.engine == machine::Engine::tensor_cores ? UseKind::product
                             : access.direction == Direction::load          ? UseKind::copy_out
                                                                            : UseKind::copy_in;
        const Use use{access.warp, order.end_of(access),
                      access.site, machine::lane_bit(access.lane),
                      kind,        static_cast<std::uint8_t>(access.swizzle_bytes)};
        std::vector<Chunk>& chunks = chunks_of(*access.region);
        for (const std::uint32_t offset : access.chunks) {
            if (!found_) add(chunks[number_of(*access.region, offset)], use, order, {access.region, offset});
        }
    }

private:
    struct Use {
        const machine::Warp* warp = nullptr;
        Epoch epoch{};
        machine::Site site = 0;
        Mask lanes = 0;
        UseKind kind = UseKind::read;
        std::uint8_t swizzle_bytes = 0;
        machine::PerLane<std::uint8_t> bytes_in{};  // How far into the chunk each lane's access starts.

        bool writes() const { return kind == UseKind::write || kind == UseKind::copy_in; }
        bool is_by_engine() const { return kind >= UseKind::copy_in; }
        Use of_lane(int lane) const {
            Use part = *this;
            part.lanes = machine::lane_bit(lane);
            if (!is_by_engine()) part.epoch.lanes = part.lanes;
            return part;
        }
        wording::MemoryUse facts() const {
            return {kind, site, warp->thread(machine::first_lane(lanes)), swizzle_bytes};
        }
    };
    // Since the last copy into it, each engine agent's and each thread's latest use of each kind.
    struct Chunk {
        std::vector<Use> uses{};

        void remember(const Use& use) {
            if (use.kind == UseKind::copy_in) uses.clear();
            for (Use& earlier : uses) {
                if (earlier.epoch.agent != use.epoch.agent || earlier.kind != use.kind) continue;
                earlier.epoch.lanes &= ~use.lanes;
                earlier.lanes = earlier.epoch.lanes;  // An engine's epoch has none, so its use goes whole.
            }
            std::erase_if(uses, [](const Use& earlier) { return earlier.lanes == 0; });
            uses.push_back(use);
        }

        const Use* last_write() const {
            const auto found =
                std::find_if(uses.rbegin(), uses.rend(), [](const Use& use) { return use.writes(); });
            return found == uses.rend() ? nullptr : &*found;
        }
    };

    static std::uint64_t number_of(const machine::Region& region, std::uint64_t offset) {
        return (region.address % chunk_bytes + offset) / chunk_bytes;
    }

    std::vector<Chunk>& chunks_of(const machine::Region& region) {
        return arrays_.try_emplace(&region, number_of(region, region.bytes) + 1).first->second;
    }

    void add(Chunk& chunk, const Use& use, const ClusterOrder& order, machine::SharedPlace place) {
        for (const Use& earlier : chunk.uses) {
            if (!(earlier.is_by_engine() || use.is_by_engine()) || !(earlier.writes() || use.writes()))
                continue;
            const auto is_ordered = [&](const Use& first, const Use& second) {
                return order.knows(*second.warp, second.lanes, first.epoch);
            };
            if (const auto pair = threads_without(is_ordered, earlier, use))
                return report(race_between(pair->first, pair->second, chunk, order), place_of(*pair, place));
            if (earlier.kind != UseKind::write) continue;
            const auto is_fenced = [&](const Use& first, const Use& second) {
                return order.is_fenced(*second.warp, second.lanes, first.epoch);
            };
            if (const auto pair = threads_without(is_fenced, earlier, use))
                return report(
                    {EngineRace::Mistake::no_proxy_fence, pair->first.facts(), pair->second.facts()},
                    place_of(*pair, place));
        }
        // A tile that threads have changed may have any layout.
        const Use* const fill = use.kind == UseKind::product ? chunk.last_write() : nullptr;
        if (fill && fill->swizzle_bytes != 0 && fill->swizzle_bytes != use.swizzle_bytes)
            return report({EngineRace::Mistake::other_swizzle, fill->facts(), use.facts()}, place);
        chunk.remember(use);
    }

    // The two uses, each by one thread, of which `holds` is false.
    template <class Test>
    static std::optional<std::pair<Use, Use>> threads_without(Test holds, const Use& earlier,
                                                              const Use& later) {
        if (holds(earlier, later)) return std::nullopt;
        for (const int first : machine::Lanes(earlier.lanes)) {
            for (const int second : machine::Lanes(later.lanes)) {
                const std::pair pair(earlier.of_lane(first), later.of_lane(second));
                if (!holds(pair.first, pair.second)) return pair;
            }
        }
        return std::nullopt;
    }

    // An engine uses the whole chunk, so the place is the thread's.
    static machine::SharedPlace place_of(const std::pair<Use, Use>& uses, machine::SharedPlace chunk) {
        const Use& use = uses.first.is_by_engine() ? uses.second : uses.first;
        return {chunk.region, chunk.offset + use.bytes_in[machine::first_lane(use.lanes)]};
    }

    EngineRace race_between(const Use& earlier, const Use& later, const Chunk& chunk,
                            const ClusterOrder& order) {
        using enum EngineRace::Mistake;
        EngineRace race{changed_while_read, earlier.facts(), later.facts()};
        race.is_committed = order.is_committed(earlier.epoch);
        const bool copy_is_first = earlier.kind == UseKind::copy_in;
        if (!copy_is_first && later.kind != UseKind::copy_in) return race;
        const auto& [copy, other] = copy_is_first ? std::tie(earlier, later) : std::tie(later, earlier);
        if (earlier.kind == UseKind::copy_out) return race;
        if (other.kind == UseKind::copy_in) return {early_refill, later.facts(), earlier.facts()};
        const auto phases = order.phases_since(copy.epoch);
        if (!phases) return race;
        const BarrierLedger::Record& record = ledger_[phases->first];
        const BarrierLedger::Sighting* sighting = record.sighting_by(other.warp);
        const std::int64_t phase = record.current.number - phases->second;
        const bool follows_last_phase =
            phase > 0 && order.knows(*other.warp, other.lanes, {copy.epoch.agent, copy.epoch.step - 1});
        race.barrier = record;
        if (copy_is_first && follows_last_phase && phases->second == 0 && record.has_overflowed()) {
            race.mistake = too_many_bytes;
        } else if (sighting && sighting->phase < phase && (sighting->phase < 0 || sighting->is_repeat)) {
            race.mistake = wrong_phase;
            race.wait_site = sighting->site;
            race.phase = phase;
        } else {
            const bool is_refill = copy_is_first ? follows_last_phase : chunk.last_write() != nullptr;
            race.mistake = is_refill ? early_refill : not_awaited;
        }
        return race;
    }

    void report(EngineRace race, machine::SharedPlace place) {
        if (std::exchange(found_, true)) return;
        race.place = {Space::shared, nullptr, place.region->shape, place.region->bytes,
                      static_cast<std::int64_t>(place.offset)};
        detection_.add(wording::explain_engine_race(context_, race),
                       {{race.earlier.site, race.earlier.thread}, {race.later.site, race.later.thread}});
    }

    std::map<const machine::Region*, std::vector<Chunk>> arrays_;
    BarrierLedger& ledger_ = detection_.shared<BarrierLedger>();
    bool found_ = false;
};

const Registration<EngineRaces> engine_races{45};

}  // namespace
}  // namespace warpbook::simulator::detectors
