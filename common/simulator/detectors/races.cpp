// Two threads touch the same bytes, at least one writes, and nothing orders them. That is judged by
// happens-before, so it does not depend on the order in which the simulator ran them.
#include <set>
#include <utility>

#include "simulator/detectors/detector.hpp"
#include "simulator/detectors/shadow.hpp"
#include "simulator/machine/execution/block.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::detectors {
namespace {

using machine::Access;
using machine::Mask;
using machine::Strength;
using wording::Race;

// Past either of these the detector starts afresh, which bounds its memory.
constexpr std::size_t most_records = 1 << 22;
constexpr std::size_t most_extra_cells = 1 << 23;
constexpr std::uint64_t widest_access = 32;

// What the lanes of one access have in common. A loop without synchronisation reuses one record.
struct AccessRecord {
    std::uint64_t block = 0;
    machine::Site site = 0;
    std::uint8_t warp = 0;
    Direction direction = Direction::load;
    Strength strength = Strength::plain;
    bool conditional = false;
    Mask same_address = 0;  // The lanes, if it is a store and they all had one address.
    Via via = Via::registers;
    bool awaited = false;  // It stands for the wait that ends an asynchronous copy.

    bool operator==(const AccessRecord&) const = default;
};

class Races final : public Detector {
public:
    using Detector::Detector;
    static bool applies_to(const RuntimeFacts& facts) { return !facts.optimised; }

    void block_started(const machine::Block& block) override {
        if (block.resident_index() >= blocks_.size()) blocks_.resize(block.resident_index() + 1);
        blocks_[block.resident_index()].order = BlockOrder(now());
    }

    void block_resumed(const machine::Block& block) override {
        if (running_block_ != block.number()) block_since_ = now();
        running_block_ = block.number();
    }

    void warp_resumed(const machine::Warp&) override { warp_since_ = quiet_since_ = now(); }
    void barrier_passed(const machine::Block& block) override {
        blocks_[block.resident_index()].order.barrier = quiet_since_ = now();
    }

    void warp_synchronized(const machine::Warp& warp, Mask lanes) override {
        blocks_[warp.block.resident_index()].order.synchronize_warp(warp.number(), lanes, warp.live(),
                                                                    quiet_since_ = now());
    }

    void fenced(const machine::Warp& warp, machine::Scope scope) override {
        BlockOrder& order = blocks_[warp.block.resident_index()].order;
        order.block_fence = quiet_since_ = now();
        if (scope == machine::Scope::device) order.device_fence = now();
    }

    void accessed(const Access& access) override {
        if (found_ || access.region->kind == machine::Region::Kind::constant) return;
        if (records_.size() == most_records || extra_cells_ > most_extra_cells) start_afresh();
        const bool shared = access.region->is_shared();
        BlockShadow& state = blocks_[access.warp->block.resident_index()];
        Shadow& shadow = (shared ? state.shadows : shadows_)[access.region];
        access_ = &access;
        order_ = &state.order;
        const Stamp stamp = stamp_at(record(access));
        const StampBounds bounds{shared ? 1 : stamp_at(block_since_), stamp_at(state.order.barrier),
                                 stamp_at(warp_since_)};

        // In shared memory volatile promises nothing: it is how the old last-warp reduction goes wrong.
        const bool concurrent =
            access.strength == Strength::atomic || (access.strength == Strength::volatile_ && !shared);
        if (access.direction == Direction::load) {
            visit_cells(shadow, stamp, [&](Cell& cell, Stamp own) { read(cell, own, bounds); });
        } else if (concurrent) {
            visit_cells(shadow, stamp | atomic_write_bit,
                        [&](Cell& cell, Stamp own) { update(cell, own, bounds); });
        } else {
            visit_cells(shadow, stamp, [&](Cell& cell, Stamp own) { write(cell, own, bounds); });
        }
        if (access.strength != Strength::plain) hand_off(access, time_of(stamp));
    }

    // The copy may have written at any time up to its wait, so to other threads that is when it writes.
    void copy_awaited(const Access& access) override {
        awaiting_ = true;
        accessed(access);
        awaiting_ = false;
    }

    void conclude() override {
        for (const auto& [site, race] : deferred_races_) {
            if (!found_ && !prechecks_.contains(site)) report(race);
        }
    }

private:
    struct BlockShadow {
        BlockOrder order{};
        std::map<const machine::Region*, Shadow> shadows{};
    };

    // Stamps grow with time, so comparing one with these bounds often settles who made it.
    struct StampBounds {
        Stamp block;    // Stamps from here on are this block's.
        Stamp barrier;  // Those of its stamps before this are ordered by its barrier.
        Stamp warp;     // Stamps from here on are this warp's.

        bool settled(Stamp stamp) const { return stamp == 0 || (stamp >= block && stamp < barrier); }
        int distance(Stamp stamp) const {
            return settled(stamp) ? 0 : stamp >= warp ? 1 : stamp >= block ? 2 : 3;
        }
        bool same_thread(Stamp earlier, Stamp own) const {
            return earlier >= warp && lane_of(earlier) == lane_of(own);
        }
    };

    Time now() const { return records_.size(); }

    Time record(const Access& access) {
        const auto& offsets = *access.offsets;
        const bool one_address =
            access.direction == Direction::store &&
            machine::lanes_where([&](int lane) { return offsets[lane] != offsets[0]; }) == 0;
        const AccessRecord fresh{access.warp->block.number(),
                                 access.site,
                                 static_cast<std::uint8_t>(access.warp->number()),
                                 access.direction,
                                 access.strength,
                                 access.conditional,
                                 one_address ? access.lanes : 0,
                                 access.via,
                                 awaiting_};
        Time& recent = recent_[access.site % recent_.size()];
        if (recent < quiet_since_ || records_[recent] != fresh) {
            recent = now();
            records_.push_back(fresh);
        }
        return recent;
    }

    template <class Visit>
    void visit_cells(Shadow& shadow, Stamp stamp, Visit visit) {
        const auto& offsets = *access_->offsets;
        const int bytes = access_->bytes;
        // A region need not start at a round address. Counting from one keeps each access within a page.
        const std::uint64_t skew = access_->region->address % widest_access;
        Shadow::Page* page = nullptr;
        std::uint64_t page_number = ~0ULL;
        int cells = 0;
        for (const int lane : machine::Lanes(access_->lanes)) {
            const std::uint64_t offset = offsets[lane] + skew;
            if (offset >> Shadow::page_bits != page_number) {
                page_number = offset >> Shadow::page_bits;
                page = &shadow.page(offset, bytes, extra_cells_);
                cells = bytes >> page->cell_bits;
            }
            Cell* cell = page->at(offset);
            for (int i = 0; i < cells; ++i) visit(cell[i], stamp | lane);
        }
    }

    void read(Cell& cell, Stamp own, const StampBounds& bounds) {
        if (!bounds.settled(cell.write)) {
            // Reading back one's own write adds nothing: whatever races with the read races with the write,
            // unless it stores the same value.
            if (cell.write >= stamp_at(quiet_since_) && took_part(cell.write, lane_of(own))) return;
            check(cell.write, own);
        }
        if (((cell.latest | cell.distant) & atomic_write_bit) != 0) {
            for (const Stamp other : {cell.latest, cell.distant}) {
                if ((other & atomic_write_bit) != 0 && !bounds.settled(other)) check(other, own);
            }
        }
        remember(cell, own, bounds);
    }

    void update(Cell& cell, Stamp own, const StampBounds& bounds) {
        if (!bounds.settled(cell.write)) check(cell.write, own);
        for (const Stamp other : {cell.latest, cell.distant}) {
            if ((other & atomic_write_bit) != 0 || bounds.settled(other)) continue;
            if (access_->conditional && other >= bounds.warp)
                prechecks_.insert(records_[time_of(other)].site);
            check(other, own);
        }
        remember(cell, own, bounds);
    }

    void write(Cell& cell, Stamp own, const StampBounds& bounds) {
        if (time_of(cell.latest) != last_update_ && bounds.same_thread(cell.latest, own)) {
            last_update_ = time_of(cell.latest);
            read_to_update_.insert(records_[last_update_].site);
        }
        for (const Stamp other : {cell.latest, cell.distant}) {
            if (!bounds.settled(other) && !bounds.same_thread(other, own)) check(other, own);
        }
        if (!bounds.settled(cell.write) && machine::has_lane(access_->changed, lane_of(own)))
            check(cell.write, own);
        cell = {own};
    }

    static void remember(Cell& cell, Stamp own, const StampBounds& bounds) {
        const Stamp previous = std::exchange(cell.latest, own);
        const bool superseded =
            bounds.same_thread(previous, own) && (previous & ~own & atomic_write_bit) == 0;
        if (!superseded && bounds.distance(previous) >= bounds.distance(cell.distant))
            cell.distant = previous;
    }

    bool took_part(Stamp write, int lane) const {
        return lane_of(write) == lane || machine::has_lane(records_[time_of(write)].same_address, lane);
    }

    Moment moment_of(Stamp stamp) const {
        const AccessRecord& record = records_[time_of(stamp)];
        return {{record.block, static_cast<std::uint32_t>(record.warp * machine::warp_size + lane_of(stamp))},
                time_of(stamp)};
    }

    bool may_overlap(const AccessRecord& earlier, const AccessRecord& later) const {
        if (earlier.strength == Strength::plain || later.strength == Strength::plain) return false;
        const bool both_volatile =
            earlier.strength == Strength::volatile_ && later.strength == Strength::volatile_;
        // With a fence, a volatile flag between warps is a hand-off and no attempt at running in step.
        return !access_->region->is_shared() || !both_volatile ||
               (earlier.warp != later.warp && order_->block_fence != 0);
    }

    [[gnu::noinline]] void check(Stamp other, Stamp own) {
        const AccessRecord& first = records_[time_of(other)];
        const AccessRecord& second = records_[time_of(own)];
        const Moment earlier = moment_of(other);
        const Moment later{moment_of(own).thread, now()};
        if (found_ || may_overlap(first, second)) return;
        if (earlier.thread.block == later.thread.block && order_->orders(earlier, later.thread.number))
            return;
        // Reading a value before a compare-and-swap or atomicMax on it is NVIDIA's own idiom. Whether this
        // read is such a pre-check shows only when its thread goes on.
        const AccessRecord* read = first.direction == Direction::load    ? &first
                                   : second.direction == Direction::load ? &second
                                                                         : nullptr;
        const bool may_be_precheck = read && (first.conditional || second.conditional);
        if (may_be_precheck && (prechecks_.contains(read->site) || deferred_races_.contains(read->site)))
            return;
        if (handoffs_.orders(earlier, later, *order_)) return;

        const machine::Region& region = *access_->region;
        const auto offset = static_cast<std::int64_t>((*access_->offsets)[lane_of(own)]);
        const Race race{
            {earlier.thread, first.site, first.direction, first.strength, first.via, first.awaited},
            {later.thread, second.site, second.direction, second.strength, second.via, second.awaited},
            {region.space(), region.is_shared() ? nullptr : &region, region.shape, region.bytes, offset},
            access_->bytes,
            is_update(other, own)};
        if (may_be_precheck) {
            deferred_races_.emplace(read->site, race);
        } else {
            report(race);
        }
    }

    // Whether this is `x += ...` by two threads: the other lane is about to store where this one does, or the
    // other thread's store is on the line of this read, and came after a read of its own from here.
    bool is_update(Stamp other, Stamp own) const {
        const AccessRecord& first = records_[time_of(other)];
        const auto& offsets = *access_->offsets;
        if (access_->direction == Direction::store) {
            return first.direction == Direction::load && other >= stamp_at(quiet_since_) &&
                   machine::has_lane(access_->lanes, lane_of(other)) &&
                   offsets[lane_of(other)] == offsets[lane_of(own)];
        }
        return first.direction == Direction::store && read_to_update_.contains(access_->site) &&
               context_.position(first.site) == context_.position(access_->site);
    }

    void hand_off(const Access& access, Time time) {
        const bool releases = order_->block_fence != 0 && access.direction != Direction::load;
        if (!releases && handoffs_.empty()) return;
        for (const int lane : machine::Lanes(access.lanes)) {
            const Moment moment{access.warp->thread(lane), time};
            const Handoffs::Flag flag{access.region->address + (*access.offsets)[lane],
                                      access.region->is_shared() ? moment.thread.block : 0};
            if (access.direction != Direction::store && handoffs_.acquire(flag, moment)) quiet_since_ = now();
            // An atomic that changed nothing is a failed attempt at a lock, and hands nothing on.
            if (releases &&
                (access.direction == Direction::store || machine::has_lane(access.changed, lane))) {
                handoffs_.release(flag, moment, *order_);
                quiet_since_ = now();
            }
        }
    }

    void report(const Race& race) {
        found_ = true;
        detection_.add(wording::explain_race(context_, race), {race.earlier.site, race.later.site});
    }

    void start_afresh() {
        records_.resize(1);
        recent_ = {};
        shadows_.clear();
        extra_cells_ = 0;
        handoffs_ = {};
        block_since_ = warp_since_ = quiet_since_ = now();
        for (BlockShadow& state : blocks_) {
            // A fence that has happened must stay known: it makes volatile flags legal.
            const Time fenced = state.order.block_fence != 0 ? now() : 0;
            state = {BlockOrder(now())};
            state.order.block_fence = fenced;
        }
    }

    std::vector<AccessRecord> records_{1};  // By time; none at time 0.
    std::array<Time, 251> recent_{};        // By site.
    std::map<const machine::Region*, Shadow> shadows_;
    std::size_t extra_cells_ = 0;
    std::vector<BlockShadow> blocks_;
    Handoffs handoffs_;
    std::set<machine::Site> read_to_update_;  // Loads whose thread went on to write the same place.
    Time last_update_ = 0;
    std::set<machine::Site> prechecks_;             // Loads that only decide whether to try an atomic.
    std::map<machine::Site, Race> deferred_races_;  // Reported at the end, unless the load is a pre-check.
    bool found_ = false;
    bool awaiting_ = false;

    std::uint64_t running_block_ = ~0ULL;
    Time block_since_ = 1;
    Time warp_since_ = 1;
    Time quiet_since_ = 1;               // Since then one warp has run, without synchronising.
    const Access* access_ = nullptr;     // The one that is being checked.
    const BlockOrder* order_ = nullptr;  // That of its block.
};

const Registration<Races> races{60};

}  // namespace
}  // namespace warpbook::simulator::detectors
