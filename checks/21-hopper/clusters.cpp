// clusters counts 16-bit values in bins that the blocks of a cluster keep between them.
#include "exercises.hpp"
#include "reference.hpp"
#include "tiles.hpp"

using namespace hopper;

namespace {

using Shorts = std::vector<unsigned short>;

Shorts values_up_to(int n, int largest = bin_count - 1) {
    return random_values<unsigned short>(n, 0, largest);
}

struct Problem {
    explicit Problem(Shorts given) : values(input("values", std::move(given))) {}

    void answer() const { clusters(values.device(), bins.device(), static_cast<int>(values.size())); }
    void verify() const { expect_equal(bins, reference::counts(values.host())); }

    BufferOf<const unsigned short> values;
    BufferOf<unsigned> bins = output<unsigned>("bins", bin_count);
};

void counts(Shorts values) {
    const Problem problem(std::move(values));
    problem.answer();
    problem.verify();
}

}  // namespace

TEST_CASE("counts arrays of every length") {
    for (const int n : each("n", {3000, 0, 1, 140'001})) counts(values_up_to(n));
    for (const int n : each("n", {70'001})) {
        const Case named("every value is 65,535");
        counts(Shorts(n, bin_count - 1));
    }
}

TEST_CASE("counts in the shared memory of a whole cluster") {
    for (const int n : each("n", {32'768})) {
        const Case named("64 different values");
        Shorts values = values_up_to(n, 63);
        for (unsigned short& value : values) value *= 1031;
        const Problem problem(std::move(values));
        const auto run = observe([&] { problem.answer(); });
        problem.verify();
        rule::written_by_kernel(run, problem.bins);
        rule::read_about_once(run, problem.values, 1.5,
                              "Let one thread read a value, and send it to the block that has its bin.");
        if (run.optimised && total(run, &LaunchCount::remote_accesses) < static_cast<std::uint64_t>(n) / 8) {
            rule::broken({"rule/no-distributed-shared-memory", "The blocks do not share their memory"},
                         "The result is right, but the values are not counted in other blocks' shared "
                         "memory.\nGet a pointer to it "
                         "from cluster.map_shared_rank.");
        }
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths({.most = 1 << 30})) {
        const auto values = huge_input<unsigned short>("values", n);
        const auto bins = output<unsigned>("bins", bin_count);
        clusters(values.device(), bins.device(), n);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(sizeof(unsigned short), 1 << 26, 1 << 18)) {
        const Problem problem(values_up_to(n));
        const Benchmark bench({.bytes = 1.0 * sizeof(unsigned short) * n});
        const auto expected = bench.cpu([&] { return reference::counts(problem.values.host()); });
        bench.kernel([&] { problem.answer(); }, [&] { expect_equal(problem.bins, expected); });
    }
}
