#include "fixture.hpp"

namespace {

using simulator::AccessCount;
using simulator::CallCount;
using simulator::LaunchCount;
using enum simulator::Direction;
using enum simulator::Space;
using enum CallCount::Transfer;

// Whole warps of four-byte accesses to "data", on line 7.
AccessCount access(simulator::Space space, simulator::Direction direction, std::uint64_t lanes,
                   int waste = 1) {
    return {.where = {"a.cu", 7},
            .space = space,
            .direction = direction,
            .buffer = "data",
            .bytes_per_lane = 4,
            .requests = lanes / 32,
            .lanes = lanes,
            .transactions = lanes / 8 * waste,
            .ideal_transactions = lanes / 8};
}

Observation seen_in(std::vector<LaunchCount> launches, std::vector<CallCount> calls = {}) {
    const simulator::Activity activity{std::move(launches), std::move(calls)};
    return {activity, activity};
}

Observation run_with(std::vector<AccessCount> accesses) {
    return seen_in({{.accesses = std::move(accesses)}});
}

// The verdict of one rule, in a session of its own, with 1,024 floats for an input or an output.
template <typename Rule>
std::string judged(const Rule& rule, report::Finding* finding = nullptr) {
    Fixture fixture;
    const auto in = input<float>("data", 1024);
    const auto out = output<float>("data", 1024);
    std::string verdict = fixture.verdict([&] { rule(in, out); });
    if (finding) *finding = fixture.finding;
    return verdict;
}

}  // namespace

#define JUDGED(call) \
    judged([&]([[maybe_unused]] const Buffer& in, [[maybe_unused]] const Buffer& out) { rule::call; })
#define KEPT(call) CHECK(JUDGED(call) == "passed")
#define BROKEN(call, words) CHECK_SAYS(JUDGED(call), words)

TEST_CASE("the output is written by a kernel") {
    const LaunchCount writes{.accesses = {access(global, store, 1022)}};
    KEPT(written_by_kernel(seen_in({writes}), out));
    KEPT(written_by_kernel(run_with({access(global, atomic, 32)}), out));
    KEPT(written_by_kernel(Observation{}, out));
    BROKEN(written_by_kernel(seen_in({}), out), "rule: The work was not done on the GPU");
    BROKEN(written_by_kernel(run_with({access(global, store, 1)}), out, "Advice."),
           "only 4 of the 4,096 bytes");

    const CallCount down{.transfer = to_host, .bytes = 4096};
    const CallCount up{.transfer = to_device, .bytes = 4096};
    KEPT(written_by_kernel(seen_in({writes}, {down}), out));
    BROKEN(written_by_kernel(seen_in({writes}, {down, up}), out), "copied to the CPU and back");

    LaunchCount decoy = writes;
    decoy.accesses[0].buffer = "scratch";
    BROKEN(written_by_kernel(seen_in({decoy}, {up}), out), "no kernel wrote data");
    KEPT(written_by_kernel(seen_in({decoy}, {{.transfer = on_device, .bytes = 4096}}), out));
    KEPT(
        written_by_kernel(seen_in({decoy}, {down}), output<float>("data", 1024, {.memory = Memory::pinned})));

    const auto on_host = [] { return output<float>("data", 1024, {.memory = Memory::host}); };
    KEPT(written_by_kernel(seen_in({writes}, {up, down}), on_host()));
    KEPT(written_by_kernel(seen_in({writes}, {{"cudaMallocManaged"}}), on_host()));
    BROKEN(written_by_kernel(seen_in({writes}, {up}), on_host()), "nothing was copied back");
}

TEST_CASE("work is shared") {
    const auto writing = [](std::uint64_t bytes) {
        return LaunchCount{.most_bytes_written_by_a_thread = bytes};
    };
    KEPT(work_is_shared(seen_in({writing(512)}), out));
    BROKEN(work_is_shared(seen_in({writing(4096)}), out), "a single thread wrote 1,024 elements");
    BROKEN(work_is_shared(seen_in(std::vector(1024, writing(4))), out), "1,024 launches");
    KEPT(work_is_shared(seen_in({writing(4096)}), in));
    BROKEN(work_is_shared(seen_in({{.most_bytes_read_by_a_thread = 4096}}), in), "a single thread read");
}

TEST_CASE("transfers and calls are counted") {
    const Observation run =
        seen_in({}, {{"cudaMemcpyAsync", {}, to_device, 100}, {"cudaMemcpy", {}, to_host, 50}});
    KEPT(transfers_at_most(run, 100, 50));
    BROKEN(transfers_at_most(run, 99, 50), "100 bytes went from the host to the device");
    BROKEN(transfers_at_most(run, 100, 0), "to the host, where none would do");
    KEPT(calls(run, "cudaMemcpyAsync"));
    BROKEN(calls(run, "cudaMallocPitch"), "never called");
    KEPT(never_calls(run, "cudaDeviceSynchronize"));
    BROKEN(never_calls(run, "cudaMemcpy"), "without cudaMemcpyAsync");
}

TEST_CASE("a halo is not a second reading") {
    KEPT(read_about_once(
        run_with({access(global, load, 1024), access(global, load, 64), access(shared, load, 9000)}), in));
    BROKEN(read_about_once(run_with({access(global, load, 3072)}), in), "3 times on average");
}

TEST_CASE("waste is judged on the whole, for loads and stores apart, and is drawn") {
    KEPT(coalesced(
        run_with({access(global, load, 1024), access(global, load, 32, 8), access(shared, load, 1024, 8)})));
    BROKEN(coalesced(run_with({access(global, load, 65536), access(global, store, 1024, 8)})),
           "writes data here it touches 32 sectors on average, and its bytes would fit in 4");
    KEPT(no_bank_conflicts(run_with({access(shared, load, 1024), access(global, load, 1024, 8)})));

    report::Finding finding;
    judged([](auto&, auto&) { rule::no_bank_conflicts(run_with({access(shared, load, 1024, 2)})); },
           &finding);
    CHECK(finding.where.line == 7);
    CHECK(std::holds_alternative<report::AccessPattern>(finding.pictures.at(0)));
}

TEST_CASE("wide loads may have a narrow tail") {
    AccessCount wide = access(global, load, 256);
    wide.bytes_per_lane = 16;
    KEPT(wide_loads(run_with({wide, access(global, load, 3)})));
    BROKEN(wide_loads(run_with({wide, access(global, load, 1024)})), "only 50%");
    BROKEN(wide_loads(run_with({access(global, load, 1024)})), "none of the data");
}

TEST_CASE("memory spaces and shuffles are told apart") {
    const Observation plain = run_with({access(global, load, 32)});
    const Observation tiled = run_with({access(shared, load, 32)});
    const Observation shuffled = seen_in({{.warp_collectives = 5}});
    KEPT(reads_constant_memory(run_with({access(constant, load, 32)})));
    BROKEN(reads_constant_memory(plain), "__constant__");
    KEPT(no_local_memory(plain));
    BROKEN(no_local_memory(run_with({access(local, store, 32)})), "128 bytes");
    KEPT(uses_shared_memory(tiled));
    BROKEN(uses_shared_memory(shuffled), "Shared memory is not used");
    KEPT(uses_shuffles(shuffled));
    BROKEN(uses_shuffles(tiled), "Shuffles are not used");
    KEPT(uses_shared_memory_or_shuffles(tiled));
    KEPT(uses_shared_memory_or_shuffles(shuffled));
    BROKEN(uses_shared_memory_or_shuffles(plain), "do not work together");
}

TEST_CASE("only atomics on global memory count") {
    KEPT(few_atomics(run_with({access(global, atomic, 8), access(shared, atomic, 1024)}), 8));
    BROKEN(few_atomics(run_with({access(global, atomic, 9)}), 8), "9 atomic operations");
}

TEST_CASE("divergence is judged per warp") {
    const auto splitting = [](std::uint64_t times) {
        return seen_in({{.grid = {2, 1, 1}, .block = {128, 1, 1}, .branches = {{{"a.cu", 3}, 64, times}}}});
    };
    KEPT(few_divergent_branches(splitting(16), 2));
    BROKEN(few_divergent_branches(splitting(48), 2), "6 times on average");
}

TEST_CASE_FIXTURE(Fixture, "a wrong result outranks a rule broken earlier, which keeps its own case") {
    {
        const Case first("first");
        rule::broken("Broken", "First.");
        rule::broken("Broken", "Second.");
    }
    CHECK_SAYS(verdict([] { expect(false, "Wrong."); }), "wrong-result");
    CHECK(verdict([] {}) == "rule: Broken: First.");
    CHECK(finding.input == "first");
}

TEST_CASE("counters that would read 0 are left out") {
    const Fixture fixture({.run = Run::count});
    show_counters(run_with({access(global, load, 1024, 2)}));
    const auto counters = fixture.sent<report::Counter>();
    REQUIRE(counters.size() == 2);
    CHECK((counters[0].label == "bytes of global memory read" && counters[0].value == 4096));
    CHECK((counters[1].label == "sectors per request" && counters[1].value == 8));
}
