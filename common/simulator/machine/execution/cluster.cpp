#include "simulator/machine/execution/cluster.hpp"

#include <algorithm>

namespace warpbook::simulator::machine {
namespace {

// A thread may give up a wait after some tries, so one idle round does not prove a deadlock.
constexpr std::uint32_t rounds_before_deadlock = 4096;

bool holds_for_every_warp(const Cluster& cluster, const auto& holds) {
    return std::ranges::all_of(cluster.blocks(),
                               [&](const Block& block) { return std::ranges::all_of(block.warps(), holds); });
}

}  // namespace

Cluster::Cluster(Launch& launch, std::uint32_t resident_index)
    : launch_(launch), resident_index_(resident_index) {
    const auto size = static_cast<std::uint32_t>(volume(launch.configuration.cluster));
    for (std::uint32_t rank = 0; rank < size; ++rank)
        blocks_.emplace_back(launch, *this, rank, resident_index * size + rank);
}

void Cluster::start(std::uint64_t number) {
    for (Block& block : blocks_) {
        block.start(launch_.configuration.block_in(number, block.rank()));
        unfinished_ |= Mask{1} << block.rank();
    }
    idle_rounds_ = 0;
}

Progress Cluster::run() {
    Progress most = Progress::finished;
    for (const int rank : Lanes(unfinished_)) {
        const Progress progress = blocks_[rank].run();
        if (progress == Progress::finished) unfinished_ &= ~lane_bit(rank);
        most = std::max(most, progress);
    }
    return most == Progress::polling && launch_.program.is_for_hopper() ? watch_for_deadlock(most) : most;
}

// No other cluster can end a wait at an mbarrier, so none is started for the sake of one.
Progress Cluster::watch_for_deadlock(Progress progress) {
    const bool is_idle = holds_for_every_warp(*this, [](const Warp& warp) { return warp.only_waits(); });
    const bool has_changed = std::exchange(has_changed_, false);
    idle_rounds_ = is_idle && !has_changed ? idle_rounds_ + 1 : 0;
    if (idle_rounds_ == rounds_before_deadlock) {
        launch_.announce_suspicion(&Observer::deadlocked, *this);
        launch_.abandon(Outcome::timeout);
    }
    return is_idle || has_changed ? Progress::running : progress;
}

void Cluster::arrive(Warp& warp, Mask lanes) {
    warp.hopper.at_cluster_barrier |= lanes;
    launch_.announce(&Observer::arrived_at_cluster_barrier, warp);
    note_change();
    release_if_complete();
}

void Cluster::release_if_complete() {
    const auto has_arrived = [](const Warp& warp) {
        return (warp.live() & ~warp.hopper.at_cluster_barrier) == 0;
    };
    if (!holds_for_every_warp(*this, has_arrived)) return;
    for (Block& block : blocks_) {
        for (Warp& warp : block.warps()) warp.hopper.at_cluster_barrier = 0;
    }
    note_change();
    launch_.announce(&Observer::cluster_released, *this);
}

}  // namespace warpbook::simulator::machine
