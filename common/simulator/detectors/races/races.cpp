// Two threads touch the same bytes, at least one writes, and nothing orders them. That is judged by
// happens-before, so it does not depend on the order in which the simulator ran them.
#include <set>
#include <utility>

#include "simulator/detectors/detector.hpp"
#include "simulator/detectors/races/access_log.hpp"
#include "simulator/detectors/races/flags.hpp"
#include "simulator/detectors/races/shadow.hpp"
#include "simulator/machine/execution/cluster.hpp"

namespace warpbook::simulator::detectors {
namespace {

using machine::Access;
using machine::Mask;
using machine::Strength;
using wording::Race;

// From this time on, the log is rid of what no cell refers to.
constexpr Time first_compaction = 1 << 25;
// Past any of these the detector starts afresh, which bounds its memory, and says so.
constexpr Time most_times = end_of_time - 2;
constexpr std::size_t most_extra_bytes = std::size_t{1} << 30;
constexpr std::size_t most_handoffs = 1 << 23;
constexpr std::uint64_t widest_access = 32;

class Races final : public Detector {
public:
    using Detector::Detector;
    static bool applies_to(const RuntimeFacts& facts) { return !facts.optimised; }

    void block_started(const machine::Block& block) override {
        if (resident_blocks_++ == 0 && now() >= next_compaction_ && handoffs_.empty()) compact();
        if (block.resident_index() >= blocks_.size()) blocks_.resize(block.resident_index() + 1);
        state_of(block).order = BlockOrder(now());
        state_of(block).flags = {};
        state_of(block).awaited_write = 0;
        state_of(block).cluster_barrier = 0;
        if (has_clusters_)
            std::erase_if(shadows_, [&](const auto& entry) { return entry.first->block == &block; });
    }

    void block_finished(const machine::Block&) override { --resident_blocks_; }

    void block_resumed(const machine::Block& block) override {
        if (running_block_ != block.number()) block_since_ = now();
        running_block_ = block.number();
        log_.resume_block(running_block_);
    }

    void warp_resumed(const machine::Warp&) override { warp_since_ = quiet_since_ = now(); }

    void warp_arrived(const machine::Warp& warp, std::uint32_t barrier) override {
        state_of(warp.block).order.arrive(warp.number(), barrier, quiet_since_ = now());
    }

    void warps_released(const machine::Block& block, std::uint32_t barrier, Mask warps) override {
        state_of(block).order.release(barrier, warps, quiet_since_ = now());
    }

    void cluster_released(const machine::Cluster& cluster) override {
        for (const machine::Block& block : cluster.blocks()) {
            warps_released(block, machine::barrier_count, ~Mask{0});
            state_of(block).cluster_barrier = now();
        }
    }

    void warp_synchronized(const machine::Warp& warp, Mask lanes) override {
        state_of(warp.block).order.synchronize_warp(warp.number(), lanes, warp.live(), quiet_since_ = now());
    }

    void fenced(const machine::Warp& warp, Mask lanes, machine::Fence fence) override {
        if (found_) return;
        keep_within_bounds();
        BlockState& state = state_of(warp.block);
        state.flags.fence();
        handoffs_.fence(state.order.view({warp.thread(machine::first_lane(lanes)), log_.tick()}), lanes,
                        fence);
        quiet_since_ = now();
    }

    void accessed(const Access& access) override {
        if (found_ || access.region->kind == machine::Region::Kind::constant) return;
        keep_within_bounds();
        const bool is_blocks_own = access.region->is_shared() && !has_clusters_;
        access_ = &access;
        block_ = &state_of(access.warp->block);
        Shadow& shadow = (is_blocks_own ? block_->shadows : shadows_)[access.region];
        shadow_ = &shadow;
        const Stamp stamp = stamp_at(record(access));
        const StampBounds bounds{is_blocks_own ? 1 : stamp_at(block_since_),
                                 stamp_at(block_->order.barrier()), stamp_at(warp_since_)};
        if (access.strength != Strength::plain) {
            access_strongly(shadow, stamp, bounds);
        } else if (access.direction == Direction::load) {
            if (shadow.first_load == 0) shadow.first_load = stamp;
            visit_cells(shadow, stamp, [&](Cell& cell, StrongCell* strong, Stamp own) {
                if (check_read(cell, strong, own, bounds)) remember(cell.reads, own, bounds);
            });
        } else {
            visit_cells(shadow, stamp,
                        [&](Cell& cell, StrongCell* strong, Stamp own) { write(cell, strong, own, bounds); });
        }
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
        for (const machine::Site site : shortcuts_) {
            if (!found_) detection_.remarks.push_back(wording::remark_on_shortcut(context_, site));
        }
        if (forgot_ && !found_) detection_.remarks.push_back(wording::remark_on_forgotten_accesses(context_));
    }

private:
    struct BlockState {
        BlockOrder order{};
        BlockFlags flags{};
        Stamp awaited_write = 0;  // The latest that one of its threads has waited for.
        Time cluster_barrier = 0;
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

    Time now() const { return log_.now(); }
    BlockState& state_of(const machine::Block& block) { return blocks_[block.resident_index()]; }
    const AccessKind& kind_of(Stamp stamp) const { return log_.kind(time_of(stamp)); }

    Time record(const Access& access) {
        const auto& offsets = *access.offsets;
        const bool one_address =
            access.direction == Direction::store &&
            machine::lanes_where([&](int lane) { return offsets[lane] != offsets[0]; }) == 0;
        return log_.add({access.site, access.direction, access.strength, access.via, awaiting_,
                         one_address ? access.lanes : 0},
                        access.warp->number(), quiet_since_);
    }

    // The strong cell is null where there has been no volatile or atomic access.
    template <class Visit>
    void visit_cells(Shadow& shadow, Stamp stamp, Visit visit) {
        const auto& offsets = *access_->offsets;
        const int bytes = access_->bytes;
        // A region need not start at a round address. Counting from one keeps each access within a page.
        const std::uint64_t skew = access_->region->address % widest_access;
        Shadow::Page* page = nullptr;
        std::uint64_t page_number = ~0ULL;
        int cells = 0;
        bool simple = false;
        for (const int lane : machine::Lanes(access_->lanes)) {
            const std::uint64_t offset = offsets[lane] + skew;
            if (offset >> Shadow::page_bits != page_number) {
                page_number = offset >> Shadow::page_bits;
                page = &shadow.page(offset, bytes, access_->strength != Strength::plain, extra_bytes_);
                cells = bytes >> page->cell_bits;
                simple = cells == 1 && page->strong_cells.empty();
            }
            const std::size_t first = page->index(offset);
            const Stamp own = stamp | access_->lane_behind(lane);
            if (simple) [[likely]] {
                visit(page->cells[first], nullptr, own);
                continue;
            }
            for (std::size_t i = first; i < first + cells; ++i)
                visit(page->cells[i], page->strong_cells.empty() ? nullptr : &page->strong_cells[i], own);
        }
    }

    // Returns whether the read is worth remembering. Reading back one's own write adds nothing: whatever
    // races with the read races with the write, unless it stores the same value.
    bool check_read(const Cell& cell, const StrongCell* strong, Stamp own, const StampBounds& bounds) {
        if (strong && strong->writes.latest != 0) {
            const AccessKind& last = kind_of(strong->writes.latest);
            if (last.strength == Strength::volatile_ && is_own(strong->writes.latest, own)) return false;
            check(strong->writes, own, bounds);
        }
        if (bounds.settled(cell.write)) return true;
        if (is_own(cell.write, own)) return false;
        check(cell.write, own);
        return true;
    }

    void write(Cell& cell, StrongCell* strong, Stamp own, const StampBounds& bounds) {
        note_update(cell.reads.latest, own, bounds);
        check(cell.reads, own, bounds);
        if (strong) {
            check(strong->reads, own, bounds);
            if (changes(own) || kind_of(strong->writes.latest).direction == Direction::atomic)
                check(strong->writes, own, bounds);
            *strong = {};
        }
        if (!bounds.settled(cell.write) && changes(own)) check(cell.write, own);
        cell = {own};
    }

    [[gnu::noinline]] void access_strongly(Shadow& shadow, Stamp stamp, const StampBounds& bounds) {
        const Access& access = *access_;
        const machine::Op& op = idioms_.op(access.site);
        const bool block_scoped = op.scope == machine::Scope::block && !access.region->is_shared();
        const bool waits = idioms_.reading(access.site, access.direction).waits;
        only_full_atomics_ &= access.strength == Strength::atomic && !block_scoped;
        visit_cells(shadow, stamp, [&](Cell& cell, StrongCell* strong, Stamp own) {
            if (!strong) std::terminate();  // The page was asked for with these cells.
            if (waits) block_->awaited_write = std::max(block_->awaited_write, strong->writes.latest);
            const Stamp narrow = strong->block_scoped;
            if (!bounds.settled(narrow) &&
                (access.direction != Direction::load || kind_of(narrow).direction != Direction::load))
                check(narrow, own);
            if (block_scoped && bounds.distance(narrow) < 3) strong->block_scoped = own;
            if (access.direction != Direction::load) {
                write_strongly(cell, *strong, own, bounds, op.role);
            } else if (check_read(cell, only_full_atomics_ ? nullptr : strong, own, bounds)) {
                remember(strong->reads, own, bounds);
            }
        });
        if (block_->flags.note(access, time_of(stamp), idioms_, block_->order, handoffs_))
            quiet_since_ = now();
    }

    void write_strongly(Cell& cell, StrongCell& strong, Stamp own, const StampBounds& bounds,
                        machine::Role role) {
        const bool is_volatile = access_->strength == Strength::volatile_;
        if (!bounds.settled(cell.write) && (!is_volatile || changes(own))) check(cell.write, own);
        for (const Stamp read : {cell.reads.latest, cell.reads.distant}) {
            if (role >= machine::Role::compare_and_swap && read >= bounds.warp)
                prechecks_.insert(kind_of(read).site);
        }
        check(cell.reads, own, bounds);
        if (!only_full_atomics_) {
            note_update(strong.reads.latest, own, bounds);
            check(strong.reads, own, bounds);
            check(strong.writes, own, bounds);
        }
        // A new volatile value has to come after the earlier ones, and so stands for them.
        if (is_volatile && changes(own)) strong.writes = {};
        remember(strong.writes, own, bounds);
    }

    static void remember(Witnesses& witnesses, Stamp own, const StampBounds& bounds) {
        const Stamp previous = std::exchange(witnesses.latest, own);
        if (!bounds.same_thread(previous, own) &&
            bounds.distance(previous) >= bounds.distance(witnesses.distant))
            witnesses.distant = previous;
    }

    void note_update(Stamp read, Stamp own, const StampBounds& bounds) {
        if (time_of(read) == last_update_ || !bounds.same_thread(read, own)) return;
        last_update_ = time_of(read);
        read_to_update_.insert(kind_of(read).site);
    }

    bool changes(Stamp own) const {
        return access_->via == Via::bulk_copy ? access_->changed != 0
                                              : machine::has_lane(access_->changed, lane_of(own));
    }

    bool is_own(Stamp write, Stamp own) const {
        return write >= stamp_at(quiet_since_) &&
               (lane_of(write) == lane_of(own) ||
                machine::has_lane(kind_of(write).same_address, lane_of(own)));
    }

    Race::Party party_of(Stamp stamp, const machine::Thread& thread) {
        const AccessKind& kind = kind_of(stamp);
        return {thread,
                kind.site,
                kind.direction,
                kind.strength,
                kind.via,
                kind.awaited,
                idioms_.op(kind.site).scope};
    }

    void check(const Witnesses& others, Stamp own, const StampBounds& bounds) {
        for (const Stamp other : {others.latest, others.distant}) {
            if (!bounds.settled(other) && !bounds.same_thread(other, own)) check(other, own);
        }
    }

    [[gnu::noinline]] void check(Stamp other, Stamp own) {
        const Moment earlier = log_.moment(time_of(other), lane_of(other));
        const Moment later{access_->warp->thread(lane_of(own)), now()};
        const bool one_block = earlier.thread.block == later.thread.block;
        if (found_ || (one_block && block_->order.orders(earlier, later.thread.number))) return;

        if (earlier.time < block_->cluster_barrier &&
            configuration_.cluster_of(earlier.thread.block) == configuration_.cluster_of(later.thread.block))
            return;

        const Race::Party first = party_of(other, earlier.thread);
        const Race::Party second = party_of(own, later.thread);
        const machine::Region& region = *access_->region;
        const std::uint64_t offset = (*access_->offsets)[lane_of(own)];
        const BlockFlags& flags = block_->flags;
        if (first.strength != Strength::plain) {
            if (second.strength != Strength::plain &&
                idioms_.may_overlap(
                    first, second,
                    {region.is_shared(), changes(own), flags.has_fenced(),
                     flags.has_ticket_since(earlier.time), has_awaited_flag_after(earlier, later)}))
                return;
            const bool in_scope =
                one_block || (first.scope == second.scope && first.scope == machine::Scope::device);
            if (first.direction != Direction::load && in_scope &&
                flags.has_observed(region.address + offset, earlier.time, later.thread.number, block_->order))
                return;
        }

        using Prelude = Idioms::Prelude;
        const auto& [read, update] =
            first.direction == Direction::load ? std::tie(first, second) : std::tie(second, first);
        const bool read_and_atomic = read.direction == Direction::load && read.strength == Strength::plain &&
                                     update.direction == Direction::atomic;
        const Prelude prelude = read_and_atomic ? idioms_.prelude(read.site, update.site) : Prelude::none;
        if (prelude == Prelude::guess || (prelude == Prelude::shortcut && shortcuts_.contains(read.site)) ||
            (prelude == Prelude::unknown && deferred_races_.contains(read.site)))
            return;
        const bool may_be_cached = second.direction == Direction::load &&
                                   second.strength == Strength::plain &&
                                   time_of(shadow_->first_load) <= earlier.time;
        const Handoffs::Later target{block_->order.view(later), may_be_cached};
        if (handoffs_.orders(earlier, target)) return;
        if (prelude == Prelude::shortcut) {
            shortcuts_.insert(read.site);
            return;
        }
        const Race race{first,
                        second,
                        access_->place_of(lane_of(own)),
                        access_->bytes,
                        is_update(other, own),
                        handoffs_.gap_between(earlier, target)};
        if (prelude == Prelude::unknown) {
            deferred_races_.emplace(read.site, race);
        } else {
            report(race);
        }
    }

    // Whether the later one's block has waited for a flag that was set on the earlier one's side, after it.
    bool has_awaited_flag_after(const Moment& earlier, const Moment& later) const {
        if (time_of(block_->awaited_write) <= earlier.time) return false;
        const machine::Thread setter =
            log_.moment(time_of(block_->awaited_write), lane_of(block_->awaited_write)).thread;
        return setter == earlier.thread ||
               (setter.block == earlier.thread.block && setter.block != later.thread.block);
    }

    // Whether this is `x += ...` by two threads: the other lane is about to store where this one does, or the
    // other thread's store is on the line of this read, and came after a read of its own from here.
    bool is_update(Stamp other, Stamp own) const {
        const AccessKind& first = kind_of(other);
        const auto& offsets = *access_->offsets;
        if (access_->direction == Direction::store) {
            return first.direction == Direction::load && other >= stamp_at(quiet_since_) &&
                   machine::has_lane(access_->lanes, lane_of(other)) &&
                   offsets[lane_of(other)] == offsets[lane_of(own)];
        }
        return first.direction == Direction::store && read_to_update_.contains(access_->site) &&
               context_.position(first.site) == context_.position(access_->site);
    }

    void report(const Race& race) {
        found_ = true;
        detection_.add_race(wording::explain_race(context_, race), race);
    }

    // No block is resident and nothing was handed over, so only global memory's cells refer to any time.
    void compact() {
        std::vector<Time> times(now());
        for (auto& [region, shadow] : shadows_)
            shadow.for_each_stamp([&](Stamp stamp) { times[time_of(stamp)] = 1; });
        log_.keep_only(times);
        for (auto& [region, shadow] : shadows_)
            shadow.for_each_stamp(
                [&](Stamp& stamp) { stamp = stamp_at(times[time_of(stamp)]) | lane_of(stamp); });
        next_compaction_ = now() + first_compaction;
        forget_blocks();
    }

    void keep_within_bounds() {
        if (now() < most_times && extra_bytes_ < most_extra_bytes && handoffs_.size() < most_handoffs) return;
        forgot_ = true;
        log_ = {};
        log_.resume_block(running_block_);
        shadows_.clear();
        extra_bytes_ = 0;
        next_compaction_ = first_compaction;
        forget_blocks();
    }

    void forget_blocks() {
        handoffs_ = {};
        block_since_ = warp_since_ = quiet_since_ = now();
        for (BlockState& state : blocks_) {
            // A fence that has happened must stay known: it makes volatile flags in shared memory legal.
            const bool fenced = state.flags.has_fenced();
            state = {BlockOrder(now())};
            if (fenced) state.flags.fence();
        }
    }

    const machine::Configuration& configuration_ = context_.launch.configuration;
    // Shared memory is then treated as global memory is, since any block may reach it.
    const bool has_clusters_ = machine::volume(configuration_.cluster) > 1;
    AccessLog log_;
    std::map<const machine::Region*, Shadow> shadows_;
    std::vector<BlockState> blocks_;
    Handoffs handoffs_;
    Idioms idioms_{context_};
    std::size_t extra_bytes_ = 0;
    std::size_t resident_blocks_ = 0;
    Time next_compaction_ = first_compaction;

    std::set<machine::Site> read_to_update_;  // Loads whose thread went on to write the same place.
    Time last_update_ = 0;
    std::set<machine::Site>
        shortcuts_;  // Loads that race with an atomic, and only decide whether to try one.
    // A load whose value cannot be followed passes if its thread goes on to such an atomic on the same place.
    std::set<machine::Site> prechecks_;
    std::map<machine::Site, Race> deferred_races_;
    bool only_full_atomics_ = true;  // No volatile or block-scope access so far: atomics need no comparing.
    bool found_ = false;
    bool forgot_ = false;
    bool awaiting_ = false;

    std::uint64_t running_block_ = ~0ULL;
    Time block_since_ = 1;
    Time warp_since_ = 1;
    Time quiet_since_ = 1;            // Since then one warp has run, without synchronising.
    const Access* access_ = nullptr;  // The one that is being checked.
    const Shadow* shadow_ = nullptr;  // That of its region.
    BlockState* block_ = nullptr;     // That of its block.
};

const Registration<Races> races{60};

}  // namespace
}  // namespace warpbook::simulator::detectors
