// clip_gradients finds the norm of halves in float, and scales them by it without asking the host.
#include "support/rows.hpp"

using namespace rows;

namespace {

struct Problem {
    int n;
    double spread;
    double limit_over_norm;
    BufferOf<__half> gradients = in_out("gradients", to_halves(around_zero(n, spread)));
    BufferOf<float> norm = output<float>("norm", 1);
    Floats values = to_floats(gradients.host());
    double expected_norm = reference::norm_of(values);
    float limit = n > 0 ? static_cast<float>(limit_over_norm* expected_norm) : 1;

    void answer() const { clip_gradients(gradients.device(), norm.device(), limit, n); }

    void verify(const Doubles& expected) const {
        expect_close(norm, expected_norm, roundings(n + 16),
                     {{"This is the sum of the squares. The norm is its square root.",
                       expected_norm * expected_norm}});
        Tolerance tolerance = roundings(1);
        tolerance.absolute = 0x1p-24;  // The smallest half.
        expect_close(gradients, expected, tolerance);
    }

    void check() const {
        answer();
        verify(reference::clipped(values, limit));
    }
};

}  // namespace

TEST_CASE("clips any number of gradients") {
    for (const int n : each("n", {3, 1, 0, 33, 257, 1025, 5003})) Problem{n, 2, 0.3}.check();
}

TEST_CASE("leaves small gradients as they are") {
    for (const int n : each("n", {3, 700})) {
        const Case named("the norm is below the limit");
        Problem{n, 2, 1.5}.check();
    }
}

TEST_CASE("is right for gradients whose squares do not fit in a half") {
    for (const int n : each("n", {3, 700})) {
        for (const double spread : {60'000.0, 0.0001}) {
            const Case named(spread > 1 ? "gradients up to 60,000" : "gradients up to 0.0001");
            Problem{n, spread, 0.3}.check();
        }
    }
}

TEST_CASE("shares the work, and leaves the host out of it") {
    for (const int n : each("n", {20'011})) {
        const Problem problem{n, 2, 0.3};
        const auto run = observe([&] { problem.answer(); });
        problem.verify(reference::clipped(problem.values, problem.limit));
        rule::written_by_kernel(run, problem.gradients);
        rule::work_is_shared(run, problem.gradients, 64);
        rule::few_atomics(run, n / 16, "Add up a warp's or a block's squares first.");
        rule::read_about_once(run, problem.gradients, 2.5, "Once for the norm, and once to scale them.");
        rule::transfers_at_most(run, 64, 0, "Let a kernel read *norm, and decide for itself.");
        show_counters(run);
    }
}

// On zeros nothing is clipped, so only the reads can be followed.
TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto gradients = huge_buffer<__half>("gradients", n);
        const auto norm = huge_buffer<float>("norm", 1);
        require_reach(Reach::reads_all, "gradients", gradients.device(), n, sizeof(__half), sizeof(__half));
        clip_gradients(gradients.device(), norm.device(), 1, n);
    }
}

// It is not timed: after one call the gradients are within the limit, so a repeat would have less to do.
TEST_CASE("clips more gradients than a capped grid has threads") {
    for (const int n : large_case(1'100'009, "n = 1,100,009")) Problem{n, 2, 0.3}.check();
}
