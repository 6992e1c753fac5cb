// The seeds are fixed, so a verdict is the same every time. Each limit is so wide that a right answer, with
// whatever generator, has less than one chance in a million of exceeding it.
#include <algorithm>
#include <cmath>

#include "patterns.hpp"
#include "reference.hpp"

using namespace patterns;

namespace {

struct Field {
    // The integral happens to have a closed form.
    double mean() const {
        const double a = width;
        const double b = height;
        const double d = std::hypot(a, b);
        const double logs = b * b / a * std::log((a + d) / b) + a * a / b * std::log((b + d) / a);
        return (a * a * a / (b * b) + b * b * b / (a * a) + d * (3 - a * a / (b * b) - b * b / (a * a)) +
                2.5 * logs) /
               15;
    }

    // Of the mean of that many distances. The mean of their squares is (width^2 + height^2) / 6.
    double standard_error(double samples) const {
        return std::sqrt(((width * width + height * height) / 6.0 - mean() * mean()) / samples);
    }

    double estimate(int samples, unsigned long long seed) const {
        const auto result = output<double>("mean", 1);
        monte_carlo(width, height, samples, seed, result.device());
        const double half_diagonal = std::hypot(width, height) / 2;
        const double got = result.result()[0];
        // This reports an estimate that was never written, or is no distance in the field at all.
        if (!(got > 0 && got <= 2 * half_diagonal)) expect_close(result, mean(), within(0));
        return got;
    }

    float width;
    float height;
};

constexpr Field field{300, 120};

void check_estimates(Field of, int samples, int seeds) {
    std::vector<double> estimates;
    double average = 0;
    for (int k = 0; k < seeds; ++k) {
        estimates.push_back(of.estimate(samples, 1'000'003ULL * k + samples));
        average += estimates.back() / seeds;
    }
    double variance = 0;
    for (const double one : estimates) variance += (one - average) * (one - average) / (seeds - 1);
    const double scatter = std::sqrt(variance);
    const double standard_error = of.standard_error(samples);

    expect(scatter > 1e-6 * std::abs(average), text("All of ", seeds, " seeds gave the same estimate, ",
                                                    average, ". Pass `seed` to curand_init."));
    const double most_scatter = (1 + 4.5 / std::sqrt(seeds - 1)) * standard_error;
    const double independent = samples * std::pow(standard_error / scatter, 2);
    expect(scatter <= most_scatter,
           text("The estimates from ", seeds, " seeds scatter ", std::lround(scatter / standard_error),
                " times as widely as those from ", samples,
                " samples should. It is as if there were only about ", std::max(std::lround(independent), 1L),
                ".\nThreads are probably drawing the same numbers. Give curand_init a "
                "different sequence number in each thread of the grid, and call it once, before the loop."),
           "wrong-result/repeated-samples");
    const double most_error = 6 * of.standard_error(1.0 * samples * seeds);
    expect(std::abs(average - of.mean()) <= most_error,
           text("The estimates from ", seeds, " seeds average ", std::round(average * 100) / 100,
                ", but the true mean is ", std::round(of.mean() * 100) / 100,
                ". Chance explains a difference of up to ", std::round(most_error * 100) / 100,
                ".\nEach pair needs four random numbers. Draw exactly `samples` pairs, and divide the sum of "
                "their distances by that."),
           "wrong-result/biased-estimate");
}

// Blocks that repeat each other's numbers show only if there are enough of them. But more samples than that
// would take long with a generator that is slow to set up.
int samples_for_several_blocks() {
    int samples = 4099;
    for (; samples < 100'000; samples *= 8) {
        const auto run = observe([&] { field.estimate(samples, 1); });
        if (run.optimised && std::ranges::any_of(run.optimised->launches, [](const LaunchCount& launch) {
                return blocks_of(launch) >= 16;
            }))
            break;
    }
    return samples;
}

}  // namespace

TEST_CASE("gives the same estimate for the same seed") {
    for (const int samples : each("samples", {1000})) {
        const double first = field.estimate(samples, 42);
        const double second = field.estimate(samples, 42);
        expect(std::abs(first - second) <= 1e-4 * first,
               text("Two calls with the same seed gave ", first, " and ", second,
                    ". The random numbers must depend only on `seed` and on the thread's number."));
    }
}

TEST_CASE("is as close to the true mean as its samples allow") {
    if (!is_quick_run()) return;
    for (const int samples : each("samples", {samples_for_several_blocks()}))
        check_estimates(field, samples, 16);
    for (const int samples : each("samples", {1})) check_estimates({2, 5}, samples, 32);
    for (const int samples : each("samples", {33, 300})) check_estimates({2, 5}, samples, 6);
    // With half a warp of samples, a sum that counts one lane twice is off by a sixteenth.
    for (const int samples : each("samples", {16})) check_estimates({3, 3}, samples, 300);
}

TEST_CASE("draws the samples in a kernel's threads") {
    if (!is_quick_run()) return;
    for (const int samples : each("samples", {4096})) {
        const auto run = observe([&] { field.estimate(samples, 7); });
        if (!run.optimised) continue;
        std::uint64_t multiplications = 0;
        std::uint64_t threads = 0;
        for (const LaunchCount& launch : run.optimised->launches) {
            multiplications += launch.multiply_adds;
            if (launch.multiply_adds > 0)
                threads = std::max(threads, blocks_of(launch) * threads_per_block(launch));
        }
        if (multiplications < static_cast<std::uint64_t>(samples)) {
            rule::broken({"rule/not-on-gpu", "The work was not done on the GPU"},
                         text("The result is right, but no kernel worked out ", samples, " distances."));
        } else if (threads < 32) {
            rule::broken({"rule/serial-work", "The work is not shared among threads"},
                         "The result is right, but not even one warp draws the samples. Share them among "
                         "many threads.",
                         run.optimised->launches.front().where);
        }
        rule::few_atomics(run, std::max<std::uint64_t>(samples / 4, threads / 16));
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int samples : huge_case(most_elements, text("samples = ", most_elements))) {
        const auto mean = output<double>("mean", 1);
        monte_carlo(field.width, field.height, samples, 1, mean.device());
    }
}

TEST_CASE("is timed") {
    for (const int samples : timed_length(1, 1 << 26, 1 << 17)) {
        const auto mean = output<double>("mean", 1);
        const Benchmark bench;
        bench.cpu([&] { return reference::mean_distance(field.width, field.height, samples, 1); });
        bench.kernel([&] { monte_carlo(field.width, field.height, samples, 1, mean.device()); },
                     [&] { expect_close(mean, field.mean(), within(7 * field.standard_error(samples))); });
    }
}
