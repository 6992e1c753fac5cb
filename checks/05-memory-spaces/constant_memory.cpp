#include <set>

#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"
#include "yardsticks.hpp"

using namespace warpbook::harness;

namespace {

// Between -1 and 1 no term is larger than its coefficient.
auto points(int n) {
    return input("x", random_values<float>(n, -1, 1));
}

Tolerance tolerance_for(const std::vector<float>& coefficients) {
    return roundings(2 * static_cast<int>(coefficients.size()), sum_of_magnitudes(coefficients));
}

// Global memory that no kernel writes, and that is not x, can only hold a copy of the coefficients.
void no_coefficients_in_global_memory(const Observation& run) {
    using namespace warpbook::simulator;
    if (!run.optimised) return;
    std::set<std::uint64_t> written;
    for (const LaunchCount& launch : run.optimised->launches) {
        for (const AccessCount& access : launch.accesses) {
            if (access.direction != Direction::load) written.insert(access.buffer_address);
        }
        for (const AccessCount& access : launch.accesses) {
            if (access.space != Space::global || access.buffer == "x" ||
                written.contains(access.buffer_address))
                continue;
            rule::broken({"rule/constant-memory-not-used", "The coefficients come from global memory"},
                         "The result is right, but this line reads them from global memory. Read the "
                         "__constant__ array instead.",
                         access.where);
        }
    }
}

}  // namespace

TEST_CASE("evaluates polynomials of every degree, a new one in each call") {
    for (const int count : each("count", {3, 1, max_coefficients})) {
        for (const int n : awkward_lengths()) {
            const auto coefficients = input<float>("host_coefficients", count, {.memory = Memory::host});
            const auto x = points(n);
            const auto y = output<float>("y", n);
            constant_memory(coefficients.host_pointer(), count, x.device(), y.device(), n);
            expect_close(y, reference::polynomial(coefficients.host(), x.host()),
                         tolerance_for(coefficients.host()),
                         {{"This is what you get if every coefficient is 0, as constant memory is until "
                           "something is copied into it. The size of that copy is in bytes.",
                           std::vector<float>(n)}});
        }
    }
}

TEST_CASE("reads the coefficients from constant memory") {
    for (const int n : each("n", {1000})) {
        const auto coefficients = input<float>("host_coefficients", 8, {.memory = Memory::host});
        const auto x = points(n);
        const auto y = output<float>("y", n);
        const auto run =
            observe([&] { constant_memory(coefficients.host_pointer(), 8, x.device(), y.device(), n); });
        rule::written_by_kernel(run, y);
        rule::reads_constant_memory(run, "Declare the array of coefficients with __constant__.");
        no_coefficients_in_global_memory(run);
        rule::work_is_shared(run, y);
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto coefficients = input<float>("host_coefficients", 3, {.memory = Memory::host});
        const auto x = huge_buffer<float>("x", n);
        const auto y = huge_output<float>("y", n);
        constant_memory(coefficients.host_pointer(), 3, x.device(), y.device(), n);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(2 * sizeof(float))) {
        constexpr int count = 8;
        const auto coefficients = distinct_values<float>(count);
        const auto x = points(n);
        const auto y = output<float>("y", n);
        const Benchmark bench({.bytes = 2.0 * sizeof(float) * n, .flops = 2.0 * count * n});
        const auto expected = bench.cpu([&] { return reference::polynomial(coefficients, x.host()); });
        const auto evaluate = [&] { constant_memory(coefficients.data(), count, x.device(), y.device(), n); };
        const auto verify = [&] { expect_close(y, expected, tolerance_for(coefficients)); };
        bench.kernel(evaluate, verify);
        bench.with_transfers(evaluate);
        bench.device_copy();
        const auto in_global = workspace<float>("in_global", count);
        const auto from_global = [&] {
            const auto polynomial = YARDSTICK(polynomial_from_global);
            polynomial(coefficients.data(), in_global.device(), count, x.device(), y.device(), n);
        };
        bench.yardstick("from global memory", from_global, verify);
    }
}
