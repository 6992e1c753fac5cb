#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

auto random_ballots(int voters, int districts) {
    return input("ballots", Shape{districts, voters},
                 random_values<int>(std::int64_t{voters} * districts, 0, candidates - 1));
}

void counts_outside_memory(const Observation& run, std::uint64_t ballots) {
    using namespace warpbook::simulator;
    if (!run.optimised) return;
    std::uint64_t shared_writes = 0;
    for (const auto& launch : run.optimised->launches) {
        for (const auto& access : launch.accesses) {
            if (access.space == Space::global && access.direction != Direction::load &&
                access.buffer != "winners") {
                rule::broken(
                    {"rule/scratch-in-global-memory", "The votes are in global memory"},
                    "The result is right, but global memory is no nearer than local memory. Only the winners "
                    "need to be written there.",
                    access.where);
            }
            if (access.space == Space::shared && access.direction != Direction::load)
                shared_writes += access.lanes;
            if (4 * shared_writes > ballots) {
                rule::broken(
                    {"rule/scratch-in-shared-memory", "The votes are in shared memory"},
                    "The result is right, but this exercise is about registers, which are nearer still. Make "
                    "every index into the array one that the compiler knows.",
                    access.where);
            }
        }
    }
}

}  // namespace

TEST_CASE("finds every winner, and gives a tie to the lowest candidate") {
    const auto check = [](int voters, int districts) {
        const auto ballots = random_ballots(voters, districts);
        const auto winners = output<int>("winners", districts);
        registers(ballots.device(), winners.device(), voters, districts);
        expect_equal(winners, reference::winners(ballots.host(), voters, districts));
    };
    for (const int districts : each("districts", {0, 1, 33, 257, 1100})) {
        for (const int voters : each("voters", {1, 0, 2, 11})) check(voters, districts);
    }
    // Enough votes to overflow a counter of one byte.
    for (const int districts : each("districts", {20})) {
        for (const int voters : each("voters", {1500})) check(voters, districts);
    }
}

TEST_CASE("counts the votes in registers") {
    for (const int districts : each("districts", {512})) {
        constexpr int voters = 16;
        const auto ballots = random_ballots(voters, districts);
        const auto winners = output<int>("winners", districts);
        const auto run = observe([&] { registers(ballots.device(), winners.device(), voters, districts); });
        rule::written_by_kernel(run, winners);
        rule::no_local_memory(
            run, "Look at every index into the array: one that is known only at run time is enough.");
        counts_outside_memory(run, ballots.size());
        rule::read_about_once(run, ballots, 1.5, "Load each ballot once, and update all the counts with it.");
        rule::work_is_shared(run, winners);
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int districts : huge_lengths()) {
        const auto ballots = huge_buffer<int>("ballots", districts);
        const auto winners = huge_output<int>("winners", districts);
        registers(ballots.device(), winners.device(), 1, districts);
    }
}

TEST_CASE("is timed") {
    constexpr int voters = 32;
    for (const int districts : timed_length((voters + 1) * sizeof(int), 1 << 21, 1 << 15)) {
        const auto ballots = random_ballots(voters, districts);
        const auto winners = output<int>("winners", districts);
        const Benchmark bench({.bytes = (voters + 1.0) * sizeof(int) * districts});
        const auto expected =
            bench.cpu([&] { return reference::winners(ballots.host(), voters, districts); });
        const auto elect = [&] { registers(ballots.device(), winners.device(), voters, districts); };
        bench.kernel(elect, [&] { expect_equal(winners, expected); });
        bench.with_transfers(elect);
        bench.device_copy();
    }
}
