// pitched_round_trip takes a packed image through pitched device memory and back.
#include "exercises.hpp"
#include "pitch_rules.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

struct Problem {
    Shape shape;
    BufferOf<const float> image = input<float>("image", shape, on_host);
    BufferOf<float> relief = output<float>("relief", shape, on_host);

    void answer() const {
        pitched_round_trip(image.host_pointer(), relief.host_pointer(), shape.width, shape.height);
    }
    std::vector<float> expected() const { return reference::relief(image.host(), shape.width, shape.height); }
};

}  // namespace

TEST_CASE("embosses images of every size") {
    // A single row has no pitch to get wrong and nothing for the kernel to do, so it comes later.
    for (const Limits limits : {Limits{.least = 2}, Limits{.least = 1, .most = 37}}) {
        for (const Shape shape : awkward_shapes(limits)) {
            const Problem problem{shape};
            problem.answer();
            expect_equal(problem.relief, problem.expected());
        }
    }
}

TEST_CASE("uses pitched memory and 2D copies") {
    for (const Shape shape : each_shape({{70, 45}})) {
        const Problem problem{shape};
        const auto run = observe([&] { problem.answer(); });
        expect_equal(problem.relief, problem.expected());
        rule::written_by_kernel(run, problem.relief);
        rule::calls(run, "cudaMallocPitch", "Let it choose the pitch of both images.");
        rule::few_copies(run);
        rule::copies_both_ways_with(run, "cudaMemcpy2D");
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape : huge_pictures()) {
        const auto image = huge_buffer<const float>("image", shape, Memory::host);
        const auto relief = huge_output<float>("relief", shape, Memory::host);
        pitched_round_trip(image.host_pointer(), relief.host_pointer(), shape.width, shape.height);
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_shape(2 * sizeof(float), {1921, 1080})) {
        const Problem problem{shape};
        const Benchmark bench;
        const auto expected = bench.cpu([&] { return problem.expected(); });
        bench.kernel([&] { problem.answer(); }, [&] { expect_equal(problem.relief, expected); },
                     "the whole round trip");
    }
}
