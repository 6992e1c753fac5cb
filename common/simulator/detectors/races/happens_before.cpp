#include "simulator/detectors/races/happens_before.hpp"

#include <algorithm>

namespace warpbook::simulator::detectors {

using machine::Lanes;
using machine::warp_size;

namespace {

void merge_clock(WarpClock& into, const std::shared_ptr<const WarpClock>& from) {
    for (int warp = 0; from && warp < warp_size; ++warp) into[warp] = std::max(into[warp], (*from)[warp]);
}

}  // namespace

bool View::has_met(const Moment& earlier) const {
    return earlier.time < barrier || (earlier.warp() == moment.warp() && earlier.time < warp_sync) ||
           (warps && earlier.time < (*warps)[earlier.warp()]);
}

bool View::sees(const Moment& earlier) const {
    return earlier.thread == moment.thread ? earlier.time <= moment.time : has_met(earlier);
}

void BlockOrder::synchronize_warp(std::uint32_t warp, machine::Mask lanes, machine::Mask live, Time now) {
    WarpOrder& order = warps_[warp];
    order.any = now;
    if ((live & ~lanes) == 0) {
        order.whole = now;
        return;
    }
    order.partial.resize(warp_size);
    machine::PerLane<Time> known{};
    for (const int lane : Lanes(lanes)) {
        for (int other = 0; other < warp_size; ++other)
            known[other] = std::max(known[other], order.partial[lane][other]);
    }
    for (const int lane : Lanes(lanes)) known[lane] = now;
    for (const int lane : Lanes(lanes)) order.partial[lane] = known;
}

void BlockOrder::arrive(std::uint32_t warp, std::uint32_t barrier, Time now) {
    WarpClock& brought = arrivals_[barrier];
    merge_clock(brought, warps_[warp].others);
    brought[warp] = now;
}

void BlockOrder::release(std::uint32_t barrier, machine::Mask warps, Time now) {
    const auto brought = arrivals_.extract(barrier);
    if (warps == ~machine::Mask{0}) {
        barrier_ = now;
    } else if (brought) {
        for (const int warp : Lanes(warps)) {
            WarpClock known = brought.mapped();
            merge_clock(known, warps_[warp].others);
            warps_[warp].others = std::make_shared<WarpClock>(known);
        }
    }
}

bool BlockOrder::orders(const Moment& earlier, std::uint32_t later) const {
    if (earlier.time < barrier_ || earlier.thread.number == later) return true;
    const WarpOrder& order = warps_[later / warp_size];
    if (order.others && earlier.time < (*order.others)[earlier.warp()]) return true;
    if (earlier.warp() != later / warp_size) return false;
    return earlier.time < order.whole ||
           (!order.partial.empty() && earlier.time < order.partial[later % warp_size][earlier.lane()]);
}

View BlockOrder::view(const Moment& moment) const {
    const WarpOrder& order = warps_[moment.warp()];
    return {moment, barrier_, order.any, order.others};
}

}  // namespace warpbook::simulator::detectors
