// What a warp keeps from one of Hopper's instructions to another.
#pragma once

#include <vector>

#include "simulator/machine/memory/lanes.hpp"
#include "simulator/machine/memory/marks.hpp"

namespace warpbook::simulator::machine {

struct HopperState {
    // A warp's 16 rows of the latest wgmma's A · B, before they are added to the accumulators.
    struct Product {
        static constexpr int rows = 16;

        std::vector<double> sums{};
        std::vector<Mark> marks{};  // Of the rows, and then of the columns. Empty if all are defined.
        int columns = 0;
        bool adds = false;
        Mark under_way = defined;  // What its results are marked with until their batch has been waited for.
    };
    struct Unawaited {
        std::uint32_t batch = 0;
        Mark mark = defined;
    };

    Mask at_cluster_barrier = 0;
    int registers = 0;  // For each thread, once setmaxnreg has changed that.
    std::uint32_t batches_committed = 0;
    std::vector<Unawaited> unawaited{};
    Product product{};
};

}  // namespace warpbook::simulator::machine
