#include "fixture.hpp"
#include "harness/timing/stopwatch.hpp"

extern "C" void absent_yardstick();

namespace {

using Role = report::Timing::Role;

double timed(Work work) {
    return time_on_gpu(work, [] {}).median_ms;
}

std::vector<int> timed_lengths(Settings settings, std::size_t free_bytes = std::size_t{80} << 30) {
    const Fixture fixture(std::move(settings));
    gpu.free_bytes = free_bytes;
    std::vector<int> lengths;
    for (const int n : timed_length(24)) lengths.push_back(n);
    return lengths;
}

}  // namespace

TEST_CASE("the median and its spread ignore an outlier") {
    const Measurement measurement = summarise({9, 1000, 10, 11, 8});
    CHECK(measurement.median_ms == 10);
    CHECK(measurement.spread == doctest::Approx(0.2));
    CHECK(summarise({4}).spread == 0);
}

TEST_CASE_FIXTURE(Fixture, "a short kernel is timed without the host's latency") {
    CHECK(timed([] { gpu.launch(0.005); }) == doctest::Approx(0.005).scale(0).epsilon(0.01));
    CHECK(timed([] { gpu.launch(50); }) == doctest::Approx(50).scale(0).epsilon(0.001));
}

TEST_CASE_FIXTURE(Fixture, "work cannot hide on a non-blocking stream, or on the host") {
    CHECK(timed([] { gpu.launch_aside(0.2); }) == doctest::Approx(0.2).scale(0).epsilon(0.01));
    CHECK(timed([] { gpu.host_ms += 0.2; }) == doctest::Approx(0.2).scale(0).epsilon(0.02));
}

TEST_CASE("a timed case runs once at most, at a size that suits the machine") {
    CHECK(timed_lengths({.run = Run::detect}).empty());
    CHECK(timed_lengths({.run = Run::count, .gpu_follows = true}).empty());
    CHECK(timed_lengths({.run = Run::count}) == std::vector{1 << 20});
    CHECK(timed_lengths({.run = Run::measure}) == std::vector{1 << 26});
    CHECK(timed_lengths({.run = Run::measure}, std::size_t{4} << 30) == std::vector{1 << 25});
}

TEST_CASE("without a GPU only the CPU reference is timed, and no device memory is used") {
    Fixture fixture({.run = Run::count});
    for (const Shape shape : timed_shape(4, {64, 64}, 1000)) {
        const auto out = output<int>("out", shape);
        const Benchmark bench;
        CHECK(bench.cpu([] { return 7; }) == 7);
        bench.kernel([] { FAIL("the answer ran"); }, [] {});
        bench.device_copy();
        CHECK(gpu.allocations == 0);
    }
    const auto rows = fixture.sent<report::Timing>();
    REQUIRE(rows.size() == 1);
    CHECK((rows[0].role == Role::cpu_reference && rows[0].workload == "width = 32, height = 16"));
    CHECK(output<int>("later", 1).device() != nullptr);
}

TEST_CASE_FIXTURE(Fixture,
                  "the table has a row for each way, and the in-place answer is checked after one run") {
    for (const int n : timed_length(4, 1 << 16)) {
        const auto values = in_out("values", std::vector<int>(n, 1));
        const auto answer = [&] {
            ++values.device()[0];
            gpu.launch(1);
        };
        const Benchmark bench({.bytes = 2e6});
        bench.kernel(answer, [&] { CHECK(values.result()[0] == 2); });
        bench.with_transfers(answer);
        bench.device_copy();
    }
    const auto rows = sent<report::Timing>();
    REQUIRE(rows.size() == 3);
    CHECK(
        (rows[0].role == Role::kernel && rows[0].hardware == "Fake GPU" && rows[0].workload == "n = 65,536"));
    CHECK((rows[1].role == Role::with_transfers && rows[1].median_ms > rows[0].median_ms));
    CHECK(rows[2].bytes / rows[2].median_ms == doctest::Approx(FakeGpu::bytes_per_ms).epsilon(0.001));
}

TEST_CASE_FIXTURE(Fixture, "an answer that works only the first time is caught, and gets no timing") {
    const auto out = output<int>("out", 1);
    bool done = false;
    const auto answer = [&] {
        if (!std::exchange(done, true)) *out.device() = 5;
    };
    CHECK_SAYS(verdict([&] { Benchmark().kernel(answer, [&] { expect_equal(out, 5); }); }), "never written");
    CHECK(sent<report::Timing>().empty());
}

TEST_CASE_FIXTURE(Fixture, "a yardstick that was not built is a remark, not a failure") {
    CHECK(verdict([] { Benchmark().yardstick("CUB", [] { YARDSTICK(absent_yardstick)(); }); }) == "passed");
    CHECK_SAYS(sent<report::Remark>().at(0).text, "CUB was not timed");
}

TEST_CASE_FIXTURE(Fixture, "a yardstick's wrong result is not held against the answer") {
    CHECK_SAYS(verdict([] {
                   Benchmark().yardstick(
                       "CUB", [] {}, [] { expect(false, "Wrong."); });
               }),
               "not judged: The exercise's check is at fault, not your answer: its yardstick, CUB,");
}
