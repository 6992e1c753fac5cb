#include "simulator/counters/counters.hpp"

#include <algorithm>

#include "simulator/estimate/requests.hpp"
#include "simulator/machine/execution/block.hpp"

namespace warpbook::simulator::counters {
namespace {

using estimate::sector_bytes;
using machine::Lanes;
using machine::Mask;
using machine::PerLane;

// The distinct values of offset / unit among the lanes.
class Distinct {
public:
    Distinct(const PerLane<std::uint64_t>& offsets, Mask lanes, int unit) {
        for (const int lane : Lanes(lanes))
            values_[count_++] = offsets[lane] >> std::countr_zero<unsigned>(unit);
        if (!std::is_sorted(values_.data(), values_.data() + count_))
            std::sort(values_.data(), values_.data() + count_);
        count_ = std::unique(values_.data(), values_.data() + count_) - values_.data();
    }

    std::span<const std::uint64_t> values() const { return {values_.data(), count_}; }

private:
    PerLane<std::uint64_t> values_{};
    std::size_t count_ = 0;
};

class ActivityCounter final : public LaunchCounter {
public:
    using LaunchCounter::LaunchCounter;

    void block_started(const machine::Block& block) override {
        if (block.resident_index() >= traffic_.size()) traffic_.resize(block.resident_index() + 1);
        traffic_[block.resident_index()].assign(machine::volume(context_.launch.configuration.block), {});
        intervals_.resize(traffic_.size());
        engine_users_.resize(traffic_.size());
        intervals_[block.resident_index()] = {};
    }

    void block_finished(const machine::Block& block) override {
        end_interval(block);
        const EngineUsers users = std::exchange(engine_users_[block.resident_index()], {});
        count_.warps_that_load_and_multiply += std::popcount(users.loading_warps & users.multiplying_warps);
        for (const auto [read, written] : traffic_[block.resident_index()]) {
            count_.threads_that_read += read != 0 ? 1 : 0;
            count_.threads_that_wrote += written != 0 ? 1 : 0;
            count_.most_bytes_read_by_a_thread = std::max(count_.most_bytes_read_by_a_thread, read);
            count_.most_bytes_written_by_a_thread = std::max(count_.most_bytes_written_by_a_thread, written);
        }
    }

    void accessed(const machine::Access& access) override {
        const machine::Region& region = *access.region;
        const Space space = region.space();
        Tally& tally = tally_for(access.site, space, region.index, region.shape, access.direction,
                                 access.bytes, access.lanes);
        tally.count.via = access.via;
        tally.count.buffer_address = region.is_shared() ? 0 : region.address;
        PerLane<std::uint64_t> offsets = *access.offsets;
        const std::uint64_t skew = region.is_shared() ? 0 : region.address % sector_bytes;
        for (std::uint64_t& offset : offsets) offset += skew;
        const Cost cost = cost_of(space, offsets, access.lanes, access.bytes);
        tally.count.transactions += cost.transactions;
        tally.count.ideal_transactions += cost.ideal;
        if (tally.count.requests == 1 || cost.transactions - cost.ideal > tally.worst_excess) {
            tally.worst_excess = cost.transactions - cost.ideal;
            using Pattern = report::AccessPattern;
            tally.count.worst = {region.is_shared() ? Pattern::Unit::bank : Pattern::Unit::sector,
                                 region.shape.name, access.bytes};
            for (const int lane : Lanes(access.lanes))
                tally.count.worst.lanes.push_back({lane, offsets[lane]});
        }
        note_overlap(access);
        if (region.is_shared() && region.block != &access.warp->block)
            count_.remote_accesses += std::popcount(access.lanes);
        if (space != Space::global) return;
        for (const int lane : Lanes(access.lanes)) {
            Traffic& traffic =
                traffic_[access.warp->block.resident_index()]
                        [access.warp->number() * machine::warp_size + access.lane_behind(lane)];
            (access.direction == Direction::load ? traffic.read : traffic.written) += access.bytes;
        }
    }

    void accessed_local(const machine::LocalAccess& access) override {
        tally_for(access.site, Space::local, 0, access.variable->shape, access.direction, access.bytes,
                  access.lanes);
    }

    void branched(machine::Site site, Mask taken, Mask not_taken) override {
        BranchCount& branch = branches_[site];
        ++branch.executions;
        branch.divergent += taken != 0 && not_taken != 0 ? 1 : 0;
    }

    void copy_landed(const machine::Access& access) override {
        intervals_[access.warp->block.resident_index()].copies[access.warp->number()] -=
            std::popcount(access.lanes);
    }

    void barrier_passed(const machine::Block& block) override {
        ++count_.barriers;
        end_interval(block);
    }

    void engine_accessed(const machine::EngineAccess& access) override {
        EngineUsers& users = engine_users_[access.warp->block.resident_index()];
        const Mask warp = machine::lane_bit(static_cast<int>(access.warp->number()));
        if (access.engine == machine::Engine::tensor_cores) users.multiplying_warps |= warp;
        if (access.direction == Direction::store) users.loading_warps |= warp;
    }

    void exchanged() override { ++count_.warp_collectives; }

    void conclude() override {
        const machine::Launch& launch = context_.launch;
        count_.kernel = machine::source_name(launch.program.kernel().name);
        const auto lines = launch.program.lines(0);
        count_.from_library = !lines.empty() && context_.sources.position(lines).line == 0;
        count_.grid = launch.configuration.grid;
        count_.block = launch.configuration.block;
        count_.static_shared_bytes = launch.program.static_shared_bytes();
        count_.dynamic_shared_bytes = launch.configuration.dynamic_shared_bytes;
        count_.warp_instructions = launch.instructions();
        count_.multiply_adds = launch.multiply_adds;
        count_.tensor_multiply_adds = launch.tensor_multiply_adds;
        count_.warpgroup_multiply_adds = launch.warpgroup_multiply_adds;
        for (auto& [key, tally] : tallies_) {
            count_.accesses.emplace_back(std::move(tally.count)).where = context_.position(std::get<0>(key));
        }
        for (auto& [site, branch] : branches_)
            count_.branches.emplace_back(branch).where = context_.position(site);
    }

private:
    struct Tally {
        AccessCount count{};
        std::uint64_t worst_excess = 0;
    };
    struct Traffic {
        std::uint64_t read = 0;
        std::uint64_t written = 0;
    };

    struct EngineUsers {
        Mask loading_warps = 0;
        Mask multiplying_warps = 0;
    };

    // What a block has done since its last barrier, and each warp's copies in flight.
    struct BarrierInterval {
        std::uint64_t bytes_fetched = 0;
        bool loaded_shared = false;
        std::array<std::uint64_t, machine::warp_size> copies{};
    };

    void note_overlap(const machine::Access& access) {
        BarrierInterval& interval = intervals_[access.warp->block.resident_index()];
        std::uint64_t& copies = interval.copies[access.warp->number()];
        const std::uint64_t lanes = std::popcount(access.lanes);
        if (access.direction != Direction::load) {
            if (access.via == Via::async_copy) copies += lanes;
        } else if (access.region->space() == Space::global) {
            interval.bytes_fetched += lanes * access.bytes;
        } else if (access.region->is_shared() && access.strength != machine::Strength::atomic) {
            interval.loaded_shared = true;
            count_.shared_loads_during_copies += copies != 0 ? 1 : 0;
        }
    }

    void end_interval(const machine::Block& block) {
        BarrierInterval& interval = intervals_[block.resident_index()];
        if (interval.loaded_shared) count_.bytes_fetched_beside_shared_loads += interval.bytes_fetched;
        interval = {.copies = interval.copies};
    }

    Tally& tally_for(machine::Site site, Space space, std::uint32_t region, const machine::Shape& shape,
                     Direction direction, int bytes, Mask lanes) {
        const auto [entry, added] = tallies_.try_emplace({site, space, region, bytes});
        AccessCount& count = entry->second.count;
        if (added) {
            count.space = space;
            count.direction = direction;
            count.buffer = shape.name;
            count.bytes_per_lane = bytes;
        }
        ++count.requests;
        count.lanes += std::popcount(lanes);
        return entry->second;
    }

    std::map<std::tuple<machine::Site, Space, std::uint32_t, int>, Tally> tallies_;
    std::map<machine::Site, BranchCount> branches_;
    std::vector<std::vector<Traffic>> traffic_;  // By seat and thread.
    std::vector<EngineUsers> engine_users_;
    std::vector<BarrierInterval> intervals_;  // By seat.
};

}  // namespace

Cost cost_of(Space space, const PerLane<std::uint64_t>& offsets, Mask lanes, int bytes) {
    if (space == Space::shared) {
        const auto [taken, least] = estimate::LaneAddresses{offsets, lanes, bytes}.passes(false);
        return {static_cast<std::uint64_t>(taken), static_cast<std::uint64_t>(least)};
    }
    const std::uint64_t values = Distinct(offsets, lanes, bytes).values().size();
    if (space == Space::constant) return {values, 1};
    return {Distinct(offsets, lanes, sector_bytes).values().size(),
            (values * bytes + sector_bytes - 1) / sector_bytes};
}

std::unique_ptr<LaunchCounter> count_activity(const wording::FindingContext& context, LaunchCount& count) {
    return std::make_unique<ActivityCounter>(context, count);
}

}  // namespace warpbook::simulator::counters
