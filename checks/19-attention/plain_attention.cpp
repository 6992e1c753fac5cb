// plain_attention computes causal attention, with room for all the scores.
#include "exercises.hpp"
#include "harness/problems/attention.hpp"

using namespace warpbook::harness;
using namespace attention;

namespace {

RowMajor scores_of(Sizes sizes) {
    return {sizes.heads * sizes.length, sizes.length};
}

void with_workspace(const __half* q, const __half* k, const __half* v, __half* out, Sizes sizes) {
    const auto scores = workspace<float>("scores", scores_of(sizes));
    plain_attention(q, k, v, out, scores.device(), sizes.heads, sizes.length);
    scores.result();  // Waits for the answer, before its workspace goes.
}

}  // namespace

TEST_CASE("is right for every shape, and for scores of every size") {
    attends_to_every_shape(with_workspace, causal_mask);
}

TEST_CASE("shares the work among threads") {
    for (const Sizes sizes : each_size(causal_mask, {{1, 160}})) {
        const Problem problem(sizes, Scores::random);
        const auto run = observe([&] { problem.give_to(with_workspace); });
        problem.verify();
        rule::written_by_kernel(run, problem.out);
        rule::work_is_shared(run, problem.out);
    }
}

TEST_CASE("copes with the largest sizes") {
    copes_with_the_largest([](const __half* q, const __half* k, const __half* v, __half* out, Sizes sizes) {
        const auto scores = huge_buffer<float>("scores", scores_of(sizes));
        plain_attention(q, k, v, out, scores.device(), sizes.heads, sizes.length);
    });
}

TEST_CASE("is timed") {
    constexpr int side = 4096;
    for (const int heads : timed_length(sizeof(float) * side * side, 4, 1, "heads")) {
        const Sizes sizes{heads, Benchmark().on_gpu() ? side : 48};
        const Case named(text("length = ", sizes.length, ", causal"));
        const Problem problem(sizes, Scores::random);
        const auto scores = workspace<float>("scores", scores_of(sizes));
        const auto answer = [&] {
            plain_attention(problem.q.device(), problem.k.device(), problem.v.device(), problem.out.device(),
                            scores.device(), heads, sizes.length);
        };
        Benchmark({.flops = 2.0 * sizes.length * static_cast<double>(sizes.elements())}).kernel(answer, [&] {
            sizes.length == side ? problem.verify_some_rows() : problem.verify();
        });
    }
}
