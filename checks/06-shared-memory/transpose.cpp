#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"
#include "yardsticks.hpp"

using namespace warpbook::harness;

namespace {

Shape turned(Shape shape) {
    return {shape.height, shape.width};
}

// In a block narrower than a warp, a warp spans several rows of the tile. No padding then frees both the
// loads and the stores of conflicts, and two passes is the best that the lesson's technique gives.
double passes_allowed(const Observation& run) {
    if (run.optimised) {
        for (const auto& launch : run.optimised->launches) {
            if (launch.block[0] < 32) return 2.1;
        }
    }
    return 1.1;
}

void time_transposes(Shape shape) {
    const auto in = input<float>("in", shape);
    const auto out = output<float>("out", turned(shape));
    const Benchmark bench({.bytes = 2.0 * sizeof(float) * shape.width * shape.height});
    const auto expected =
        bench.cpu([&] { return reference::transpose(in.host(), shape.width, shape.height); });
    const auto call = [&](auto function) { function(in.device(), out.device(), shape.width, shape.height); };
    const auto answer = [&] { call(transpose); };
    const auto library = [&] { call(YARDSTICK(cublas_transpose)); };
    const auto unpadded = [&] { call(YARDSTICK(unpadded_transpose)); };
    const auto verify = [&] { expect_equal(out, expected); };
    bench.kernel(answer, verify);
    bench.with_transfers(answer);
    bench.yardstick("cublasSgeam", library, verify);
    bench.yardstick("a tile without padding", unpadded, verify);
}

}  // namespace

TEST_CASE("transposes matrices of every shape") {
    const auto check = [](Shape shape) {
        const auto in = input<float>("in", shape);
        const auto out = output<float>("out", turned(shape));
        transpose(in.device(), out.device(), shape.width, shape.height);
        expect_equal(out, reference::transpose(in.host(), shape.width, shape.height),
                     {{"This is a copy of in, with nothing transposed.", in.host()}});
    };
    for (const Shape shape : awkward_shapes()) check(shape);
    for (const Shape shape : each_shape({{131, 70}})) check(shape);
}

TEST_CASE("is coalesced on both sides, and free of bank conflicts") {
    for (const Shape shape : each_shape({{192, 128}})) {
        const auto in = input<float>("in", shape);
        const auto out = output<float>("out", turned(shape));
        const auto run = observe([&] { transpose(in.device(), out.device(), shape.width, shape.height); });
        rule::written_by_kernel(run, out);
        rule::coalesced(run, 1.75,
                        "threadIdx.x has to step along a row of in for the load, and along a row of out for "
                        "the store. A tile in shared memory lets it do both.");
        rule::uses_shared_memory_or_shuffles(run);
        rule::work_is_shared(run, out);
        rule::no_bank_conflicts(
            run, passes_allowed(run),
            "The elements of a column are in 32 different banks when a row of the tile has "
            "an odd number of floats.");
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape : huge_shapes({.most = 1'000'000}, {.most = 1'000'000})) {
        const auto in = huge_buffer<float>("in", shape);
        const auto out = huge_output<float>("out", Shape{shape.height, shape.width});
        transpose(in.device(), out.device(), shape.width, shape.height);
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_shape(2 * sizeof(float), {8192, 6144})) time_transposes(shape);
    if (!Benchmark().on_gpu()) return;
    // Here rows do not start where sectors start.
    for (const Shape shape : timed_shape(2 * sizeof(float), {6001, 8191})) time_transposes(shape);
}
