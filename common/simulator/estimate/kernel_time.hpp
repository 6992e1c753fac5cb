// The model: how long a kernel takes, from what it asks of each part of a card. docs/estimates.md explains
// it.
#pragma once

#include "report/record/card_constants.hpp"
#include "report/record/profile.hpp"
#include "simulator/estimate/workload.hpp"

namespace warpbook::simulator::estimate {

struct Load {
    Demand demand{};
    Occupancy occupancy{};
    // A block's time, as a share of the busy and stall cycles of all the grid's warps.
    double mean_block_share = 0;
    double longest_block_share = 0;
};

struct KernelTime {
    double seconds = 0;            // Without the cost of a launch.
    double exclusive_seconds = 0;  // For which the GPU is of no use to other kernels.
    // What it would take if only that limit counted.
    std::array<double, report::all_bounds.size()> limits{};

    double& operator[](report::Bound bound) { return limits[static_cast<std::size_t>(bound)]; }
    double operator[](report::Bound bound) const { return limits[static_cast<std::size_t>(bound)]; }
    report::Bound bound() const {
        return static_cast<report::Bound>(std::ranges::max_element(limits) - limits.begin());
    }
};

KernelTime time_of(const Load& load, const report::CardConstants& card);

double l2_seconds(const Demand& demand, const report::CardConstants& card);
double dram_seconds(const Demand& demand, const report::CardConstants& card);

// A card with only so many of its multiprocessors, and their share of its memory system.
report::CardConstants cut_down(report::CardConstants card, double multiprocessors);

}  // namespace warpbook::simulator::estimate
