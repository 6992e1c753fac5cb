// What the checks of chapter 21 share: cases for a matrix of floats, and rules for Hopper's features.
#pragma once

#include <functional>

#include "harness/harness.hpp"

namespace hopper {

using namespace warpbook::harness;
using warpbook::simulator::LaunchCount;

// In the optimised run.
inline std::uint64_t total(const Observation& run, std::uint64_t LaunchCount::*count) {
    std::uint64_t sum = 0;
    for (const LaunchCount& launch : run.optimised->launches) sum += launch.*count;
    return sum;
}

// At least half of the named buffer's bytes were moved by the tensor memory accelerator.
inline void moved_in_bulk(const Observation& run, std::string_view name, std::size_t bytes) {
    if (!run.optimised) return;
    std::size_t moved = 0;
    for (const LaunchCount& launch : run.optimised->launches) {
        for (const auto& access : launch.accesses) {
            if (access.via == warpbook::simulator::Via::bulk_copy && access.buffer == name)
                moved += access.lanes * access.bytes_per_lane;
        }
    }
    if (moved >= bytes / 2) return;
    rule::broken({"rule/no-bulk-copies", "The tensor memory accelerator is not used"},
                 text("The result is right, but `", name,
                      "` is not moved by the tensor memory accelerator.\nUse a tensor map, with load_tile or "
                      "store_tile."));
}

inline void uses_warpgroups(const Observation& run, double multiply_adds) {
    if (!run.optimised ||
        static_cast<double>(total(run, &LaunchCount::warpgroup_multiply_adds)) >= multiply_adds / 2)
        return;
    rule::broken({"rule/no-warpgroup-products", "wgmma is not used"},
                 "The result is right, but most of its products are not made by wgmma.\nUse start_product.");
}

inline void warps_are_specialised(const Observation& run) {
    if (!run.optimised || total(run, &LaunchCount::warps_that_load_and_multiply) == 0) return;
    rule::broken({"rule/not-specialised", "The warps are not specialised"},
                 "The result is right, but a warp both starts loads and multiplies. It can start none while "
                 "it waits for its "
                 "products.\nLeave all the loads to a producer.");
}

// For an answer that makes `out` from `in`. `expected` is its reference, and `turns` says that `out` has the
// sides swapped.
struct MatrixJob {
    std::function<void(const float* in, float* out, int rows, int columns)> answer;
    std::function<std::vector<float>(const std::vector<float>& in, int rows, int columns)> expected;
    bool turns = false;

    RowMajor result_of(RowMajor size) const { return turns ? RowMajor{size.columns, size.rows} : size; }

    static Cases<RowMajor> each_size(std::initializer_list<RowMajor> sizes, Trial trial = Trial::ordinary) {
        Cases<RowMajor> cases;
        for (const RowMajor size : sizes)
            cases.add(size, text("rows = ", size.rows, ", columns = ", size.columns), trial);
        return cases;
    }

    void is_right_for(std::initializer_list<RowMajor> sizes) const {
        for (const RowMajor size : each_size(sizes)) {
            const auto in = input<float>("in", size);
            const auto out = output<float>("out", result_of(size));
            answer(in.device(), out.device(), size.rows, size.columns);
            expect_equal(out, expected(in.host(), size.rows, size.columns));
        }
    }

    void uses_the_accelerator() const {
        for (const RowMajor size : each_size({{128, 512}})) {
            const auto in = input<float>("in", size);
            const auto out = output<float>("out", result_of(size));
            const auto run = observe([&] { answer(in.device(), out.device(), size.rows, size.columns); });
            expect_equal(out, expected(in.host(), size.rows, size.columns));
            moved_in_bulk(run, "in", sizeof(float) * in.size());
            moved_in_bulk(run, "out", sizeof(float) * out.size());
            rule::work_is_shared(run, out, 2);
        }
    }

    void copes_with_the_largest() const {
        for (const RowMajor size :
             each_size({{longest_side, 4}, {4, longest_side}, {32'768, 32'768}}, Trial::sampled)) {
            const auto in = huge_buffer<const float>("in", size);
            const auto out = huge_output<float>("out", result_of(size));
            answer(in.device(), out.device(), size.rows, size.columns);
        }
    }

    void is_timed() const {
        constexpr int columns = 8192;
        for (const int wanted_rows : timed_length(2 * sizeof(float) * columns, 8192, 16, "rows")) {
            const RowMajor size{wanted_rows / 4 * 4, columns};
            const Case named(text("columns = ", columns));
            const auto in = input<float>("in", size);
            const auto out = output<float>("out", result_of(size));
            const Benchmark bench({.bytes = 2.0 * sizeof(float) * size.rows * columns});
            const auto right = bench.cpu([&] { return expected(in.host(), size.rows, columns); });
            bench.kernel([&] { answer(in.device(), out.device(), size.rows, columns); },
                         [&] { expect_equal(out, right); });
            bench.device_copy();
        }
    }
};

}  // namespace hopper
