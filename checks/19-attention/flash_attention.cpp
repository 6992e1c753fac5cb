// flash_attention computes attention without storing its scores, and shares each key among several queries.
#include "exercises.hpp"
#include "harness/problems/attention.hpp"

using namespace warpbook::harness;
using namespace attention;

namespace {

void answer(const __half* q, const __half* k, const __half* v, __half* out, Sizes sizes) {
    flash_attention(q, k, v, out, sizes.heads, sizes.length, sizes.mask.after == 0);
}

}  // namespace

TEST_CASE("is right without a mask") {
    attends_to_every_shape(answer, no_mask);
}

TEST_CASE("is right with the causal mask") {
    attends_to_every_shape(answer, causal_mask);
}

TEST_CASE("stores no scores, and shares tiles of keys and values") {
    for (const Sizes sizes : each_size(no_mask, {{1, 256}})) {
        const Problem problem(sizes, Scores::random);
        const auto run = observe([&] { problem.give_to(answer); });
        problem.verify();
        rule::written_by_kernel(run, problem.out);
        rule::work_is_shared(run, problem.out, 32);
        rule::stores_only(run, problem.out.size() * sizeof(__half),
                          "The memory for scores would grow with the square of the length. Keep each tile's "
                          "scores, and the result so far, in registers or shared memory.");
        for (const HalfInput* input : {&problem.k, &problem.v}) {
            rule::read_about_once(run, input->buffer, sizes.length / 4.0,
                                  "Give a block several queries, and let them share each tile.");
        }
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    copes_with_the_largest(answer);
}

TEST_CASE("is timed") {
    is_timed(answer, no_mask);
    if (Benchmark().on_gpu() && !Benchmark::only_estimates()) is_timed(answer, causal_mask);
}
