// conjugate_gradient solves a Poisson problem from a graph, and the host waits only between iterations.
//
// It is judged by the residual and by the number of iterations, so any arrangement of the method passes.
#include <algorithm>
#include <cmath>

#include "harness/callers_stream.hpp"
#include "harness/rules/step_order.hpp"
#include "heat_map.hpp"
#include "poisson.hpp"
#include "yardsticks.hpp"

using namespace poisson;

namespace {

constexpr int allowed_overshoot = 100;

// The length of b - A x, over that of b.
double relative_residual(const Plate& plate, const reference::Vector& x) {
    reference::Vector r(x.size());
    reference::multiply(plate, x, r);
    for (int i = 0; i < plate.n(); ++i) r[i] = plate.heat[i] - r[i];
    const double rr = reference::dot(r, r);
    return rr == 0 ? 0 : std::sqrt(rr / reference::dot(plate.heat, plate.heat));
}

struct Problem : Equations {
    Goal goal;
    CallersStream stream{};
    blas::CallersHandle handle{};

    int answer() const {
        return conjugate_gradient(handle.get(), a(), b.device(), x.device(), goal, scratch.device(),
                                  stream.get());
    }

    // All of x must have been written, and hold numbers. How near they are is for the residual to say.
    reference::Vector finite_result(const reference::Solution& right) const {
        reference::Vector result = x.result();
        expect(
            std::ranges::none_of(result, [](double value) { return std::isnan(value); }),
            right.iterations < 10
                ? "x holds NaN, which is what 0 / 0 gives. Once the residual is 0, so are rr and p·q, and an "
                  "iteration that is done after that must change nothing. Let alpha and beta be 0 when their "
                  "divisor is."
                : "x holds NaN. Either a divisor was 0, or the numbers grew without end. Compare the "
                  "iteration with plain_solver, line by line.",
            "wrong-result/not-a-number");
        expect_close(x, right.x, within(1e60));
        return result;
    }

    void verify(int done) const {
        const reference::Solution right = reference::solve(plate, goal);
        const double residual = relative_residual(plate, finite_result(right));
        const int needed = right.iterations;
        const int rounding = needed / 10 + 2;
        const std::string counts = text("It returned ", done, " iterations, and the CPU needs ", needed, ".");
        const char* advice =
            done < needed ? " It stopped too soon. rr is the square of the residual's length, so compare "
                            "it with tolerance² times b·b."
                          : " So the iteration is not the method's: compare it with plain_solver, line by "
                            "line. A graph keeps the arguments that it was captured with, so a scalar "
                            "that changes must stay in device memory.";
        expect(residual <= 1.5 * goal.tolerance,
               text("The length of b - A x is ", residual, " times that of b, and the tolerance is ",
                    goal.tolerance, ". ", counts, advice));
        expect(done >= needed - rounding, text("x is right. ", counts, " Count every iteration that ran."));
        expect(done <= needed + rounding + allowed_overshoot,
               text("x is right, but came late. ", counts, " Does the loop stop once the residual is small ",
                    "enough? If so, look at beta: without it the method still arrives, but slowly."));
    }

    void check() const {
        int done = 0;
        const auto run = blas::observe_borrower([&] { done = answer(); });
        verify(done);
        rule::finished_on_return(run);
        cublasPointerMode_t mode = CUBLAS_POINTER_MODE_HOST;
        blas::require(cublasGetPointerMode(handle.get(), &mode));
        if (mode != CUBLAS_POINTER_MODE_HOST) {
            rule::broken({"rule/pointer-mode-not-restored", "The handle is left in device pointer mode"},
                         "The result is right, but the caller's next call with `&alpha` would fail. Set the "
                         "handle back to CUBLAS_POINTER_MODE_HOST before you return.");
        }
        if (plate.n() >= 1000) apply_rules(run, done);
    }

    void apply_rules(const Observation& run, int done) const {
        waits_only_between_iterations(run, done);
        // Beside each launch of a graph, there is room for a norm and a kernel that test the residual.
        rule::replayed_as_graph(run, 3 * done + 16, 4, "Capture the whole iteration.");
        const std::uint64_t scalars = 128ULL * done + 1024;
        rule::transfers_at_most(run, scalars, scalars, "Keep the vectors on the device.");
        rule::ordered_in_stream(
            run, stream.get(),
            "Give the stream to every launch, copy and fill, and to cuBLAS with cublasSetStream.");
    }

    // Waits with no kernel between them stop the GPU only once. A few more stops are allowed, for the set-up.
    static void waits_only_between_iterations(const Observation& run, int done) {
        if (!run.unoptimised) return;
        std::vector<warpbook::report::Position> stops;
        bool has_computed = false;
        for (const Step& step : run.unoptimised->steps) {
            has_computed = has_computed || step.kind == Step::Kind::kernel;
            if (step.kind == Step::Kind::host_wait && std::exchange(has_computed, false))
                stops.push_back(step.where);
        }
        if (std::ssize(stops) <= done + done / 4 + 6) return;
        const auto times_at = [&](const auto& line) { return std::ranges::count(stops, line); };
        rule::broken(
            {"rule/host-waits-in-loop", "The host waits within an iteration"},
            text("The result is right, but the host stopped to wait for the GPU ", stops.size(), " times in ",
                 done, " iterations, and each time the GPU ran dry. It may wait once ",
                 "between two iterations, to look at the residual.\nIn host pointer mode, every dot ",
                 "product is such a wait. Keep the scalars on the device, and divide them in a kernel."),
            *std::ranges::max_element(stops, {}, times_at));
    }
};

}  // namespace

TEST_CASE("solves a rough problem") {
    for (const Shape shape : each_shape({{19, 14}})) Problem{{rough_plate(shape)}, {1e-6, 400}}.check();
}

TEST_CASE("copes with a residual of exactly 0") {
    for (const Shape shape : each_shape({{1, 1}, {3, 2}})) Problem{{rough_plate(shape)}, {1e-9, 400}}.check();
    for (const Shape shape : each_shape({{3, 2}})) {
        const Case name("b = 0");
        Plate plate(shape.width, shape.height);
        plate.heat.assign(plate.heat.size(), 0.0);
        Problem{{plate}, {1e-9, 400}}.check();
    }
}

TEST_CASE("gives up in time") {
    for (const int most : each("tolerance = 0, max_iterations", {10})) {
        const Problem problem{{rough_plate({19, 14})}, {0, most}};
        const int done = problem.answer();
        problem.finite_result(reference::solve(problem.plate, problem.goal));
        expect(
            done >= most && done <= most + allowed_overshoot,
            text("It returned ", done, " iterations. No x meets this tolerance, so it should give up after ",
                 most, ", or at most ", allowed_overshoot, " more."));
    }
}

// This plate is far from solved after so few, so x shows how many iterations have run.
TEST_CASE("returns the number of iterations that it did") {
    for (const int most : each("tolerance = 0, max_iterations", {10})) {
        const Problem problem{{Plate(42, 28)}, {0, most}};
        const int done = problem.answer();
        if (done > 40) continue;
        const auto after = [&](int count) { return reference::solve(problem.plate, {0, count}).x; };
        const reference::Vector got = problem.finite_result(reference::solve(problem.plate, problem.goal));
        const auto is = [&, allowed = 1e-7 * largest_magnitude(got)](const reference::Vector& other) {
            return std::ranges::equal(got, other,
                                      [&](double u, double v) { return std::abs(u - v) <= allowed; });
        };
        for (const int ran : {done - 2, done - 1, done + 1}) {
            expect(ran < 0 || is(after(done)) || !is(after(ran)),
                   text("It returned ", done, " iterations, but this is x after ", ran,
                        ". Count each one that ran, and no other."));
        }
    }
}

TEST_CASE("heats the plate, with the host out of the way") {
    for (const Shape shape : each_shape({{42, 28}})) {
        const Problem problem{{Plate(shape.width, shape.height)}, {1e-3, 400}};
        problem.check();
        if (Session::current().settings.run == Run::count && !Session::current().settings.gpu_follows)
            save_heat_map("plate", shape, problem.x.result());
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_plate()) {
        const Plate plate(shape.width, shape.height);
        const Goal goal{1e-6, 5000};
        const int needed = reference::solve(plate, goal).iterations;
        const Benchmark bench(cost_of(plate, needed));
        bench.cpu([&] { return reference::solve(plate, goal); });
        if (!bench.on_gpu()) continue;

        // The clock's events are in the default stream, which only a blocking stream follows.
        const Problem problem{{plate}, goal, CallersStream(cudaStreamDefault)};
        int done = 0;
        bench.kernel([&] { done = problem.answer(); }, [&] { problem.verify(done); }, "conjugate_gradient");
        save_heat_map("plate", shape, problem.x.result());

        const blas::CallersHandle handle;
        bench.yardstick(
            "host scalars, no graph",
            [&] {
                YARDSTICK(solve_plainly)
                (handle.get(), problem.a(), problem.b.device(), problem.x.device(), needed,
                 problem.scratch.device());
            },
            [&] { problem.verify(needed); });
    }
}
