// window_attention lets each query see only the keys just before it, with work that grows with the length.
#include "exercises.hpp"
#include "harness/problems/attention.hpp"
#include "harness/rules/activity_facts.hpp"

using namespace warpbook::harness;
using namespace attention;

namespace {

void answer(const __half* q, const __half* k, const __half* v, __half* out, Sizes sizes) {
    window_attention(q, k, v, out, sizes.heads, sizes.length, sizes.mask.before + 1);
}

Mask window(int keys) {
    return {.before = keys - 1};
}

}  // namespace

TEST_CASE("is right for every shape, and for scores of every size") {
    attends(answer, window(2), Scores::falling, {{1, 4}});
    attends_to_every_shape(answer, window(40));
}

TEST_CASE("is right for windows of every size") {
    for (const int keys : {1, 7, all}) attends(answer, window(keys), Scores::random, {{2, 70}});
}

TEST_CASE("does work that grows with the length, and stores no scores") {
    if (Session::current().settings.run != Run::count) return;
    std::vector<double> instructions;
    for (const Sizes sizes : each_size(window(4), {{1, 192}, {1, 768}})) {
        const Problem problem(sizes, Scores::random);
        const auto run = observe([&] { problem.give_to(answer); });
        problem.verify();
        rule::written_by_kernel(run, problem.out);
        rule::work_is_shared(run, problem.out, 32);
        if (!run.optimised) return;
        instructions.push_back(static_cast<double>(
            over_launches(*run.optimised, &warpbook::simulator::LaunchCount::warp_instructions)));
        if (const double growth = instructions.back() / instructions.front(); growth > 7) {
            rule::broken(
                {"rule/quadratic-work", "The work grows too fast"},
                text("The result is right, but 4 times the length took ", std::lround(growth),
                     " times the instructions.\nDo not visit the keys outside the window only to mask "
                     "them. Start the loop where the window starts."));
        }
    }
    for (const Sizes sizes : each_size(window(100), {{1, 200}})) {
        const Problem problem(sizes, Scores::random);
        const auto run = observe([&] { problem.give_to(answer); });
        problem.verify();
        rule::stores_only(run, problem.out.size() * sizeof(__half), "Use an online softmax.");
    }
}

TEST_CASE("copes with the largest sizes") {
    copes_with_the_largest(answer, window(8));
}

TEST_CASE("is timed") {
    is_timed(answer, window(256));
}
