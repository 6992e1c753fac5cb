// separable_blur applies a square filter as a row and a column.
#include <cmath>

#include "harness/rules/activity_facts.hpp"
#include "support/filtering.hpp"

using namespace filtering;

namespace {

constexpr int taps = 2 * blur_radius + 1;
constexpr Advice advice{
    "Pixels beyond the picture count as 0. What lies past the end of a row in memory is the next row."};

Filter outer_product(const Floats& column, const Floats& row) {
    Floats weights;
    for (const float down : column) {
        for (const float across : row) weights.push_back(down * across);
    }
    return {blur_radius, weights};
}

// The middle one is not 1, so that a pass always shows.
Floats random_weights() {
    Floats weights = digits(taps);
    for (int i = 0; i <= blur_radius; ++i) weights[i] = weights[taps - 1 - i] = std::abs(weights[i]) + 1;
    return weights;
}

Floats bell() {
    Floats weights;
    for (int d = -blur_radius; d <= blur_radius; ++d) weights.push_back(std::exp(-d * d / 18.0F));
    const auto sum = static_cast<float>(sum_of_magnitudes(weights));
    for (float& weight : weights) weight /= sum;
    return weights;
}

struct Problem {
    Problem(const Job& given, const Floats& values)
        : job(given),
          filter(outer_product(values, values)),
          weights(input("host_weights", values, {.memory = Memory::host})) {}

    void answer() const {
        separable_blur(job.in.device(), job.out.device(), scratch.device(), job.shape.width, job.shape.height,
                       weights.host_pointer());
    }

    void verify() const {
        Floats untouched(taps);
        untouched[blur_radius] = 1;
        const char* one_pass =
            "Only one of the two passes shows in the result. The second must read what the "
            "first wrote, and write to out.";
        job.verify(filter,
                   {{one_pass, outer_product(weights.host(), untouched).weights},
                    {one_pass, outer_product(untouched, weights.host()).weights}},
                   advice);
    }

    const Job& job;
    Filter filter;
    BufferOf<const float> weights;
    BufferOf<float> scratch = workspace<float>("scratch", job.shape);
};

// One kernel may make both passes, on a tile with a halo, and so repeat some of the first.
void takes_two_thin_passes(const Observation& run, const Job& job) {
    if (!run.optimised) return;
    std::uint64_t multiply_adds = 0;
    for (const auto& launch : run.optimised->launches) multiply_adds += launch.multiply_adds;
    const std::uint64_t each = multiply_adds / job.in.size();
    if (each <= 7 * taps) return;
    rule::broken({"rule/filter-not-separated", "The filter is not separated"},
                 text("The result is right, but each pixel took ", each, " multiplications, where ", 2 * taps,
                      " would do.\nBlur along the rows first, and then blur that result down the columns."),
                 line_that_wrote(&*run.optimised, "out"));
}

}  // namespace

TEST_CASE("blurs pictures of every shape") {
    for (const Shape shape : each_shape(
             {{1, 1}, {21, 19}, {3, 2}, {4, 9}, {70, 1}, {1, 70}, {36, 33}, {67, 35}, {260, 5}, {6, 133}})) {
        const Job job(shape);
        const Problem problem(job, random_weights());
        problem.answer();
        problem.verify();
    }
}

TEST_CASE("makes two thin passes") {
    for (const Shape shape : each_shape({{256, 96}})) {
        const Job job(shape);
        const Problem problem(job, random_weights());
        const auto run = observe([&] { problem.answer(); });
        problem.verify();
        rule::written_by_kernel(run, job.out);
        rule::work_is_shared(run, job.out);
        takes_two_thin_passes(run, job);
        show_counters(run);
    }
}

TEST_CASE("blurs a picture") {
    show_picture("blurred", 1, [](const Job& job) {
        const Problem problem(job, bell());
        problem.answer();
        return problem.filter;
    });
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape : huge_shapes({.most = 32'768}, {.most = 32'768})) {
        const auto weights =
            input("host_weights", std::vector<float>(2 * blur_radius + 1, 1), {.memory = Memory::host});
        const auto in = huge_buffer<float>("in", shape);
        const auto out = huge_output<float>("out", shape);
        const auto scratch = huge_buffer<float>("scratch", shape);
        separable_blur(in.device(), out.device(), scratch.device(), shape.width, shape.height,
                       weights.host_pointer());
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_shape(3 * sizeof(float), {4096, 4096}, 1 << 18)) {
        const Job job(shape);
        const Problem problem(job, bell());
        const Benchmark bench(job.cost(2 * taps));
        const auto answer = [&] { problem.answer(); };
        const Floats expected = bench.cpu([&] { return job.blurred_on_cpu(problem.weights.host()); });
        bench.kernel(answer, [&] {
            expect_close(job.out, expected, roundings(taps * taps, largest_magnitude(job.in.host())));
        });
        bench.with_transfers(answer);
        bench.yardstick("two copies", [&] {
            const std::size_t bytes = job.in.size() * sizeof(float);
            cudaMemcpyAsync(problem.scratch.device(), job.in.device(), bytes, cudaMemcpyDeviceToDevice);
            cudaMemcpyAsync(job.out.device(), problem.scratch.device(), bytes, cudaMemcpyDeviceToDevice);
        });
    }
}
