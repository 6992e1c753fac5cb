// Shared memory that threads, bulk copies and wgmma use with nothing to order them, or with no proxy fence in
// between.
#include "simulator/detectors/hopper/barrier_ledger.hpp"
#include "simulator/detectors/hopper/order_follower.hpp"

namespace warpbook::simulator::detectors {
namespace {

using machine::chunk_bytes;
using wording::EngineRace;
using UseKind = wording::SharedUse::Kind;

class EngineRaces final : public OrderFollower {
public:
    using OrderFollower::OrderFollower;

    void block_started(const machine::Block& block) override {
        OrderFollower::block_started(block);
        ledger_.forget(block);
        for (auto& [region, chunks] : arrays_) {
            if (region->block != &block) continue;
            for (Chunk& chunk : chunks) chunk.uses.clear();
        }
    }

    void barrier_stepped(const machine::BarrierStep& step) override {
        OrderFollower::barrier_stepped(step);
        ledger_.note(step);
    }

    void polled(const machine::Poll& poll) override {
        OrderFollower::polled(poll);
        ledger_.note(poll);
    }

    void accessed(const machine::Access& access) override {
        OrderFollower::accessed(access);
        if (found_ || !access.region->is_shared()) return;
        const ClusterOrder& order = order_of(*access.warp);
        Use use{access.warp, order.now(*access.warp), access.site, 0,
                access.direction == Direction::load ? UseKind::read : UseKind::write};
        std::vector<Chunk>& chunks = chunks_of(*access.region);
        std::uint64_t last = ~0ULL;
        for (const int lane : machine::Lanes(access.lanes)) {
            const std::uint64_t number = number_of(*access.region, (*access.offsets)[lane]);
            if (std::exchange(last, number) == number) continue;
            use.lane = lane;
            add(chunks[number], use, order, {access.region, (*access.offsets)[lane]});
        }
    }

    void engine_accessed(const machine::EngineAccess& access) override {
        ClusterOrder& order = order_of(*access.warp);
        const UseKind kind = access.engine == machine::Engine::tensor_cores ? UseKind::product
                             : access.direction == Direction::load          ? UseKind::copy_out
                                                                            : UseKind::copy_in;
        const Use use{access.warp, order.end_of(access),
                      access.site, static_cast<std::uint8_t>(access.lane),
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
        std::uint8_t lane = 0;
        UseKind kind = UseKind::read;
        std::uint8_t swizzle_bytes = 0;

        bool writes() const { return kind == UseKind::write || kind == UseKind::copy_in; }
        bool is_by_engine() const { return kind >= UseKind::copy_in; }
        wording::SharedUse facts() const { return {kind, site, warp->thread(lane), swizzle_bytes}; }
    };
    // Since the last copy into it, each agent's latest use of each kind.
    struct Chunk {
        std::vector<Use> uses{};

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
        Use* same = nullptr;
        for (Use& earlier : chunk.uses) {
            if (earlier.epoch.agent == use.epoch.agent && earlier.kind == use.kind) same = &earlier;
            if (!(earlier.is_by_engine() || use.is_by_engine()) || !(earlier.writes() || use.writes()))
                continue;
            if (!order.knows(*use.warp, earlier.epoch))
                return report(race_between(earlier, use, chunk, order), place);
            if (earlier.kind == UseKind::write && !order.is_fenced(*use.warp, earlier.epoch))
                return report({EngineRace::Mistake::no_proxy_fence, earlier.facts(), use.facts()}, place);
        }
        // A tile that threads have changed may have any layout.
        const Use* const fill = use.kind == UseKind::product ? chunk.last_write() : nullptr;
        if (fill && fill->swizzle_bytes != 0 && fill->swizzle_bytes != use.swizzle_bytes)
            return report({EngineRace::Mistake::other_swizzle, fill->facts(), use.facts()}, place);
        if (use.kind == UseKind::copy_in) {
            chunk.uses.assign(1, use);
        } else if (same) {
            *same = use;
        } else {
            chunk.uses.push_back(use);
        }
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
            phase > 0 && order.knows(*other.warp, {copy.epoch.agent, copy.epoch.step - 1});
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
    BarrierLedger ledger_;
    bool found_ = false;
};

const Registration<EngineRaces> engine_races{45};

}  // namespace
}  // namespace warpbook::simulator::detectors
