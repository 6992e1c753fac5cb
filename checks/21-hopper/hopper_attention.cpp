// hopper_attention computes attention with warpgroups, from tiles that a producer brings.
#include "exercises.hpp"
#include "harness/problems/attention.hpp"
#include "tiles.hpp"

using namespace hopper;
using namespace attention;

namespace {

void answer(const __half* q, const __half* k, const __half* v, __half* out, Sizes sizes) {
    hopper_attention(q, k, v, out, sizes.heads, sizes.length, sizes.mask.after == 0);
}

}  // namespace

// A tile has 128 keys, so small cases cost as much as that. In this order, a missing rescale is the only
// mistake that is left when the scores rise.
TEST_CASE("is right without a mask") {
    attends(answer, no_mask, Scores::falling, {{1, 1}, {2, 19}, {1, 130}});
    attends(answer, no_mask, Scores::rising, {{1, 130}});
    attends(answer, no_mask, Scores::random, {{1, 200}});
    attends(answer, no_mask, Scores::very_negative, {{1, 37}});
}

TEST_CASE("is right with the causal mask") {
    attends(answer, causal_mask, Scores::falling, {{1, 70}});
    attends(answer, causal_mask, Scores::large, {{1, 5}});
    attends(answer, causal_mask, Scores::random, {{9, 3}, {1, 390}});
}

TEST_CASE("stores no scores, and uses Hopper's instructions") {
    for (const Sizes sizes : each_size(no_mask, {{1, 128}})) {
        const Problem problem(sizes, Scores::random);
        const auto run = observe([&] { problem.give_to(answer); });
        problem.verify();
        const std::size_t bytes = problem.out.size() * sizeof(__half);
        rule::written_by_kernel(run, problem.out);
        rule::stores_only(run, bytes, "Keep each tile's scores, and the result so far, in registers.");
        uses_warpgroups(run, 3.0 * sizes.length * static_cast<double>(sizes.elements()));
        moved_in_bulk(run, "k", bytes);
        moved_in_bulk(run, "v", bytes);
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
