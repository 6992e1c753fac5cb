// filter_2d convolves a picture through a shared tile, with its weights in constant memory.
#include "harness/rules/activity_facts.hpp"
#include "support/filtering.hpp"

using namespace filtering;

namespace {

constexpr Advice advice{"Pixels beyond the picture count as 0, on all four sides."};

struct Problem {
    const Job& job;
    Filter filter;
    BufferOf<const float> weights = input("host_weights", filter.weights, {.memory = Memory::host});

    void answer() const {
        filter_2d(job.in.device(), job.out.device(), job.shape.width, job.shape.height,
                  weights.host_pointer(), filter.radius);
    }
};

// Weights that are passed as an argument are in constant memory too, so this asks only where they are not.
void weights_are_not_global(const Observation& run, const Job& job) {
    if (!run.optimised) return;
    const auto loaded_from = [&](std::string_view buffer) {
        return total_of(*run.optimised, {.direction = warpbook::simulator::Direction::load, .buffer = buffer})
            .bytes;
    };
    if (loaded_from({}) - loaded_from("in") > 4 * sizeof(float) * job.in.size())
        rule::reads_constant_memory(run, "Every thread reads every weight, so that is the place for them.");
}

}  // namespace

TEST_CASE("convolves pictures of every shape with filters of every radius") {
    for (const auto [shape, radius] : each_setting({{{1, 1}, 0},
                                                    {{7, 5}, 1},
                                                    {{1, 1}, 2},
                                                    {{3, 2}, max_radius},
                                                    {{70, 1}, 3},
                                                    {{1, 70}, 4},
                                                    {{32, 16}, 0},
                                                    {{33, 31}, 5},
                                                    {{67, 37}, 1},
                                                    {{131, 19}, 6},
                                                    {{45, 71}, max_radius}})) {
        const Job job(shape);
        const Problem problem{job, random_filter(radius)};
        problem.answer();
        job.verify(problem.filter, turnings_of(problem.filter), advice);
    }
}

TEST_CASE("fetches pixels through a tile, and weights from constant memory") {
    for (const auto [shape, radius] : each_setting({{{128, 96}, 3}})) {
        const Job job(shape);
        const Problem problem{job, random_filter(radius)};
        const auto run = observe([&] { problem.answer(); });
        job.verify(problem.filter, {}, advice);
        rule::written_by_kernel(run, job.out);
        rule::work_is_shared(run, job.out);
        // A tile of 8 × 8 with the widest halo reads each pixel 7.6 times.
        rule::read_about_once(run, job.in, 8, "Fill the tile first, and take every neighbour from there.");
        rule::uses_shared_memory_or_shuffles(run, "Take the picture through a tile in shared memory.");
        weights_are_not_global(run, job);
        show_counters(run);
    }
}

TEST_CASE("embosses a picture") {
    show_picture("embossed", 1, [](const Job& job) {
        const Problem problem{job, {1, {2, 1, 0, 1, 1, -1, 0, -1, -2}}};
        problem.answer();
        return problem.filter;
    });
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape : huge_shapes({.most = 32'768}, {.most = 32'768})) {
        const auto weights = input<float>("host_weights", 9, {.memory = Memory::host});
        const auto in = huge_buffer<float>("in", shape);
        const auto out = huge_output<float>("out", shape);
        filter_2d(in.device(), out.device(), shape.width, shape.height, weights.host_pointer(), 1);
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_shape(2 * sizeof(float), {4096, 4096}, 1 << 18)) {
        const Job job(shape);
        for (const int radius : each("radius", {1, 3, max_radius})) {
            const Problem problem{job, random_filter(radius)};
            const Benchmark bench(job.cost(problem.filter.side() * problem.filter.side()));
            const auto answer = [&] { problem.answer(); };
            if (radius == 1) bench.cpu([&] { return job.on_cpu(problem.filter); });
            bench.kernel(answer, [&] { job.verify_suspect_rows(problem.filter); });
            if (radius == 1) bench.with_transfers(answer);
            bench.device_copy();
        }
    }
}
