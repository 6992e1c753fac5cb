#include "simulator/counters/counters.hpp"

#include <doctest/doctest.h>

#include "simulator/tests/rig.hpp"

namespace warpbook::simulator::counters {
namespace {

using Pair = std::pair<std::uint64_t, std::uint64_t>;

Pair strided(Space space, int bytes, int stride, int start = 0, machine::Mask lanes = machine::all_lanes) {
    machine::PerLane<std::uint64_t> offsets{};
    for (int lane = 0; lane < machine::warp_size; ++lane) offsets[lane] = (start + lane * stride) * bytes;
    const Cost cost = cost_of(space, offsets, lanes, bytes);
    return {cost.transactions, cost.ideal};
}

TEST_CASE("global memory costs one transaction for each 32-byte sector") {
    CHECK(strided(Space::global, 4, 1) == Pair{4, 4});
    CHECK(strided(Space::global, 4, 1, 1) == Pair{5, 4});
    CHECK(strided(Space::global, 4, 8) == Pair{32, 4});
    CHECK(strided(Space::global, 4, -1, 31) == Pair{4, 4});
    CHECK(strided(Space::global, 4, 0) == Pair{1, 1});
    CHECK(strided(Space::global, 16, 1) == Pair{16, 16});
    CHECK(strided(Space::global, 4, 8, 0, 0b111) == Pair{3, 1});
}

TEST_CASE("shared memory costs one pass for each distinct word in the busiest bank") {
    CHECK(strided(Space::shared, 4, 1) == Pair{1, 1});
    CHECK(strided(Space::shared, 4, 2) == Pair{2, 1});
    CHECK(strided(Space::shared, 4, 32) == Pair{32, 1});
    CHECK(strided(Space::shared, 4, 33) == Pair{1, 1});
    CHECK(strided(Space::shared, 4, 0) == Pair{1, 1});
    CHECK(strided(Space::shared, 1, 1) == Pair{1, 1});
    CHECK(strided(Space::shared, 8, 1) == Pair{2, 2});
    CHECK(strided(Space::shared, 16, 2) == Pair{8, 4});
}

TEST_CASE("constant memory costs one transaction for each distinct address") {
    CHECK(strided(Space::constant, 4, 0) == Pair{1, 1});
    CHECK(strided(Space::constant, 4, 1) == Pair{32, 1});
}

// For one block of two warps.
LaunchCount counted(const std::string& body) {
    tests::Rig rig(body);
    rig.clear();
    CHECK_FALSE(rig.run(1, 64).has_value());
    CHECK_FALSE(rig.not_judged.has_value());
    return rig.count;
}

std::uint64_t bytes_moved(const LaunchCount& count, Via via, Space space) {
    std::uint64_t bytes = 0;
    for (const AccessCount& access : count.accesses)
        bytes += access.via == via && access.space == space ? access.lanes * access.bytes_per_lane : 0;
    return bytes;
}

TEST_CASE("an asynchronous copy loads what it does not fill with zeros, and stores it all") {
    const LaunchCount count = counted(R"(mov.u32 %r0, tile; mad.lo.u32 %r0, %t, 16, %r0;
        cp.async.cg.shared.global [%r0], [%data], 16, 13; cp.async.wait_all;)");
    CHECK(bytes_moved(count, Via::async_copy, Space::global) == 64 * 13);
    CHECK(bytes_moved(count, Via::async_copy, Space::shared) == 64 * 16);
}

TEST_CASE("work on one buffer while another is fetched shows in the counters") {
    const std::string fetch = R"(mov.u32 %r0, tile; mad.lo.u32 %r0, %t, 4, %r0; st.shared.u32 [%r0 + 256], %t;
        cp.async.ca.shared.global [%r0], [%data], 4;)";
    const std::string wait = "cp.async.wait_all; bar.sync 0;";
    const std::string work = "ld.shared.u32 %r1, [%r0 + 256];";
    const LaunchCount overlapped = counted(fetch + work + wait);
    CHECK(overlapped.shared_loads_during_copies == 2);
    CHECK(overlapped.bytes_fetched_beside_shared_loads == 64 * 4);
    const LaunchCount in_turn = counted(fetch + wait + work);
    CHECK(in_turn.shared_loads_during_copies == 0);
    CHECK(in_turn.bytes_fetched_beside_shared_loads == 0);
}

TEST_CASE("multiply-adds are counted by thread, and those of tensor cores by the size of the product") {
    const LaunchCount count = counted(R"(.reg .f64 %d<4>;
        wmma.load.a.sync.aligned.row.m8n8k4.f64 {%d0}, [%data];
        wmma.load.c.sync.aligned.row.m8n8k4.f64 {%d1, %d2}, [%data];
        wmma.mma.sync.aligned.row.col.m8n8k4.f64.f64.f64.f64 {%d1, %d2}, {%d0}, {%d0}, {%d1, %d2};
        fma.rn.f64 %d3, %d0, %d1, %d2; add.f64 %d3, %d3, %d3;
        setp.lt.u32 %p0, %t, 5; @%p0 mul.f64 %d3, %d3, %d3;)");
    CHECK(count.multiply_adds == 64 + 5);
    CHECK(count.tensor_multiply_adds == 2 * 8 * 8 * 4);
    CHECK(bytes_moved(count, Via::tile, Space::global) == 2 * (8 * 4 + 8 * 8) * 8);
}

TEST_CASE("a tile's rows meet in the banks unless they are padded") {
    const auto passes = [](const std::string& stride) {
        tests::Rig rig("wmma.load.a.sync.aligned.row.m16n16k16.shared.bf16 {%r0, %r1, %r2, %r3}, [tile], " +
                       stride + ";");
        CHECK_FALSE(rig.run(1, 32).has_value());
        return Pair{rig.count.accesses.at(0).transactions, rig.count.accesses.at(0).ideal_transactions};
    };
    CHECK(passes("32") == Pair{16, 4});
    CHECK(passes("24") == Pair{4, 4});
}

}  // namespace
}  // namespace warpbook::simulator::counters
