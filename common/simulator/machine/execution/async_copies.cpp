#include "simulator/machine/execution/async_copies.hpp"

#include "simulator/machine/execution/warp.hpp"

namespace warpbook::simulator::machine {
namespace {

// A warp that never waits must not fill the host's memory, and on a GPU its copies do land in the end.
constexpr std::size_t most_in_flight = 4096;

void announce_store(Warp& warp, void (Observer::*event)(const Access&), const AsyncCopies::Copy& copy,
                    Mask lanes) {
    if (lanes == 0) return;
    warp.launch.announce(event, Access{.warp = &warp,
                                       .site = copy.site,
                                       .region = copy.region,
                                       .direction = Direction::store,
                                       .bytes = copy.bytes,
                                       .lanes = lanes,
                                       .offsets = &copy.offsets,
                                       .via = Via::async_copy});
}

void await(Warp& warp, AsyncCopies::Copy& copy, Mask lanes) {
    announce_store(warp, &Observer::copy_awaited, copy, lanes & copy.lanes & ~copy.awaited);
    copy.awaited |= lanes;
}

}  // namespace

template <class Landing>
void AsyncCopies::land(Warp& warp, Landing lanes_of) {
    for (Copy& copy : pending_) {
        const Mask lanes = copy.lanes & lanes_of(copy);
        await(warp, copy, lanes);
        announce_store(warp, &Observer::copy_landed, copy, lanes);
        copy.lanes &= ~lanes;
    }
    std::erase_if(pending_, [](const Copy& copy) { return copy.lanes == 0; });
}

void AsyncCopies::start(Warp& warp, Copy copy) {
    if (pending_.size() == most_in_flight) {
        const std::uint64_t middle = pending_[most_in_flight / 2].number;
        land(warp, [middle](const Copy& old) { return old.number < middle ? all_lanes : 0; });
    }
    is_used_ = true;
    copy.number = started_++;
    copy.groups = committed_;
    pending_.push_back(copy);
}

void AsyncCopies::commit(Mask lanes) {
    for (const int lane : Lanes(lanes)) ++committed_[lane];
}

void AsyncCopies::wait(Warp& warp, Site site, Mask lanes, std::uint32_t groups_left) {
    for (const int lane : Lanes(lanes)) waits_[lane] = {site, groups_left, started_};
    land(warp, [&](const Copy& copy) {
        return lanes &
               lanes_where([&](int lane) { return committed_[lane] - copy.groups[lane] > groups_left; });
    });
}

void AsyncCopies::attach_to_barrier(Warp& warp, Mask lanes, std::uint64_t barrier) {
    for (Copy& copy : pending_) await(warp, copy, lanes);
    if (!pending_.empty()) arrivals_.push_back({barrier, lanes, started_});
}

void AsyncCopies::barrier_completed(Warp& warp, std::uint64_t barrier) {
    for (const BarrierArrival& arrival : arrivals_) {
        if (arrival.barrier != barrier) continue;
        land(warp,
             [&](const Copy& copy) { return copy.number < arrival.copies_started ? arrival.lanes : 0; });
    }
    std::erase_if(arrivals_, [barrier](const BarrierArrival& arrival) { return arrival.barrier == barrier; });
}

const AsyncCopies::Copy* AsyncCopies::in_flight(int lane, const Region* region, std::uint64_t offset) const {
    const auto found = std::find_if(pending_.rbegin(), pending_.rend(), [&](const Copy& copy) {
        return copy.region == region && has_lane(copy.lanes, lane) &&
               offset - copy.offsets[lane] < static_cast<std::uint64_t>(copy.bytes);
    });
    return found == pending_.rend() ? nullptr : &*found;
}

const AsyncCopies::Wait* AsyncCopies::wait_since(const Copy& copy, int lane) const {
    return waits_[lane].copies_started > copy.number ? &waits_[lane] : nullptr;
}

}  // namespace warpbook::simulator::machine
