#include "simulator/machine/execution/block.hpp"

#include <algorithm>

#include "simulator/machine/execution/cluster.hpp"

namespace warpbook::simulator::machine {

Block::Block(Launch& launch, Cluster& cluster, std::uint32_t rank, std::uint32_t resident_index)
    : launch_(launch), cluster_(cluster), rank_(rank), resident_index_(resident_index) {
    const std::uint64_t threads = volume(launch.configuration.block);
    for (std::uint32_t first = 0; first < threads; first += warp_size) {
        warps_.emplace_back(launch, *this, first / warp_size);
    }
    for (const SharedArray& array : launch.program.shared_arrays()) {
        const auto slot = static_cast<std::uint32_t>(shared_.size());
        const std::uint64_t bytes = slot == 0 ? launch.configuration.dynamic_shared_bytes : array.bytes;
        Region& region = shared_.emplace_back(Region{
            .kind = slot == 0 ? Region::Kind::dynamic_shared : Region::Kind::shared,
            .address = addresses::shared_window + addresses::of_shared_slot(slot) + array.skew,
            .bytes = bytes,
            .index = slot,
            .block = this,
            .assumed_written = array.starts_zeroed,
            .shape = array.shape,
            .owned_data = zeroed_pages(bytes),
            .owned_marks = zeroed_pages(bytes),
        });
        region.data = region.owned_data.get();
        region.marks = region.owned_marks.get();
    }
}

void Block::start(std::uint64_t number) {
    number_ = number;
    index_ = coordinates(number, launch_.configuration.grid);
    for (const int used : Lanes(std::exchange(barriers_in_use_, 0))) barriers_[used] = {};
    for (Region& region : shared_) {
        const bool is_written = region.assumed_written || !launch_.options.keeps_marks;
        std::fill_n(region.marks, region.bytes, is_written ? defined : unwritten);
        if (region.assumed_written) std::fill_n(region.data, region.bytes, 0);
    }
    for (Warp& warp : warps_) warp.start();
    launch_.announce(&Observer::block_started, *this);
}

Progress Block::run() {
    launch_.announce(&Observer::block_resumed, *this);
    Progress most = Progress::finished;
    for (Warp& warp : warps_) most = std::max(most, warp.run());
    if (most == Progress::finished) launch_.announce(&Observer::block_finished, *this);
    if (most != Progress::waiting) return most;
    // A barrier with a count may have released warps whose turn had passed.
    if (std::ranges::none_of(warps_, &Warp::can_run)) release_all_barriers();
    return Progress::running;
}

std::pair<Region*, std::uint64_t> Block::shared_in_cluster(std::uint64_t address) {
    const std::uint32_t slot = addresses::shared_slot(address);
    const std::uint32_t rank = rank_at(address);
    if (rank >= cluster_.blocks().size() || (rank == rank_ && slot >= shared_count_)) return {};
    Region& region = cluster_.blocks()[rank].shared_[slot % shared_count_];
    return {&region,
            region.address + addresses::of_shared_slot(slot) - addresses::of_shared_slot(region.index)};
}

std::uint32_t Block::rank_at(std::uint32_t address) const {
    const std::uint32_t slot = addresses::shared_slot(address);
    return slot < shared_count_ ? rank_ : slot / shared_count_ - 1;
}

std::optional<std::uint32_t> Block::address_in(std::uint32_t rank, std::uint32_t address) const {
    const std::uint32_t slot = addresses::shared_slot(address);
    const std::uint32_t others_before =
        rank == rank_ ? 0 : std::min<std::uint32_t>(rank, cluster_.blocks().size()) + 1;
    const std::uint32_t wanted = others_before * shared_count_ + slot % shared_count_;
    if (wanted >= addresses::shared_slots) return std::nullopt;
    return address - addresses::of_shared_slot(slot) + addresses::of_shared_slot(wanted);
}

void Block::arrive(Warp& warp, const Op& op, Mask lanes, std::uint32_t number) {
    const Registers& registers = warp.registers;
    Barrier& barrier = barriers_[number];
    barriers_in_use_ |= 1U << number;
    barrier.arrived += std::popcount(lanes);
    barrier.expected = registers[op.in[1].row][first_lane(lanes)];
    if (op.barrier != BarrierKind::arrive) barrier.waiting_warps |= Mask{1} << warp.number();
    if (barrier.expected != 0) launch_.announce(&Observer::warp_arrived, warp, number);
    if (op.barrier >= BarrierKind::count) {
        const Row& votes = registers[exchange::value];
        barrier.votes += std::popcount(lanes & lanes_not_zero(votes));
    }
    if (barrier.expected != 0 && barrier.arrived >= barrier.expected) release(number);
}

// No thread can move. Threads that have exited count as arrived, so this is how a barrier usually completes.
void Block::release_all_barriers() {
    std::optional<Site> site;
    if (!std::ranges::all_of(warps_, [&](const Warp& warp) { return warp.waits_only_at(site); }))
        compare_barriers();
    for (const int number : Lanes(barriers_in_use_)) release(number);
}

void Block::compare_barriers() {
    std::vector<Waiting> waiting;
    bool must_match = false;
    for (Warp& warp : warps_) {
        warp.require_no_stuck_collective();
        must_match |= warp.list_waiting(waiting);
    }
    if (must_match) launch_.announce_suspicion(&Observer::barriers_differ, std::span<const Waiting>(waiting));
}

void Block::release(std::uint32_t barrier) {
    for (Warp& warp : warps_) warp.release(barrier, barriers_[barrier].arrived, barriers_[barrier].votes);
    barriers_in_use_ &= ~(1U << barrier);
    const Barrier passed = std::exchange(barriers_[barrier], {});
    const bool whole =
        passed.expected == 0 || std::cmp_equal(std::popcount(passed.waiting_warps), warps_.size());
    cluster_.note_change();
    launch_.announce(&Observer::barrier_passed, *this);
    launch_.announce(&Observer::warps_released, *this, barrier, whole ? ~Mask{0} : passed.waiting_warps);
}

}  // namespace warpbook::simulator::machine
