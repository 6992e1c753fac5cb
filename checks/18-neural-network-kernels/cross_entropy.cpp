// cross_entropy finds the loss and its gradient, also where the target's probability is too small for a
// float.
#include "support/rows.hpp"

using namespace rows;

namespace {

constexpr int vocabulary = 50'257;  // GPT-2's.

struct Problem {
    Problem(RowMajor matrix, Floats values, std::vector<int> words)
        : size(matrix),
          logits(input("logits", matrix, std::move(values))),
          targets(input("targets", std::move(words))) {}

    explicit Problem(RowMajor matrix, double middle = 0)
        : Problem(matrix, random_values<float>(elements_of(matrix), middle - 4, middle + 4),
                  random_values<int>(matrix.rows, 0, matrix.columns - 1)) {}

    void answer() const {
        cross_entropy(logits.device(), targets.device(), losses.device(), gradients.device(), size.rows,
                      size.columns);
    }

    reference::Loss on_cpu() const {
        return reference::cross_entropy(logits.host(), targets.host(), size.columns);
    }

    // A loss of log(sum) + largest - logit may be added up in any order.
    void verify(const reference::Loss& expected) const {
        Doubles negated = expected.losses, infinite = expected.losses, probabilities = expected.gradients;
        for (std::size_t row = 0; row < negated.size(); ++row) {
            negated[row] *= -1;
            if (infinite[row] > 110) infinite[row] = INFINITY;
            probabilities[row * size.columns + targets.host()[row]] += 1;
        }
        expect_close(
            losses, expected.losses, roundings(size.columns + 16, 1 + largest_logit / 4),
            {{"The sign is wrong: a loss is minus the logarithm.", negated},
             {"The target's probability is too small for a float, and the logarithm of 0 is minus "
              "infinity. Do not compute that probability: its logarithm is logit - largest - log(sum).",
              infinite, "wrong-result/log-of-zero"}});
        Tolerance tolerance = tolerance_of_probabilities(probabilities, size.columns);
        for (std::size_t row = 0; row < negated.size(); ++row)
            tolerance.magnitudes[row * size.columns + targets.host()[row]] = 1;
        // So may exp(logit - (largest + log(sum))), which rounds at the size of the logits.
        for (double& magnitude : tolerance.magnitudes) magnitude *= 1 + largest_logit / 8;
        expect_close(gradients, expected.gradients, tolerance,
                     {{"These are the probabilities. Take 1 off the target's.", probabilities}});
    }

    void check() const {
        answer();
        verify(on_cpu());
    }

    RowMajor size;
    BufferOf<const float> logits;
    BufferOf<const int> targets;
    double largest_logit = largest_magnitude(logits.host());
    BufferOf<float> losses = output<float>("losses", size.rows);
    BufferOf<float> gradients = output<float>("gradients", size);
};

}  // namespace

TEST_CASE("is right for matrices of every shape") {
    for (const RowMajor size :
         each_size({{1, 3}, {1, 1}, {0, 4}, {3, 5}, {9, 33}, {3, 1025}, {2, vocabulary}, {1, 66'001}}))
        Problem(size).check();
}

TEST_CASE("is right for logits whose exponentials do not fit in a float") {
    for (const RowMajor size : each_size({{2, 3}, {2, 1100}})) {
        for (const int middle : {100, -200}) {
            const Case named(text("logits near ", middle));
            Problem(size, middle).check();
        }
    }
}

TEST_CASE("is right for a model that is sure, and wrong") {
    for (const RowMajor size : each_size({{1, 3}, {1, 51'201}, {1, 60'000}})) {
        const Case named(text("logit ", size.columns - 1, " is 150, and the target is 1"));
        Floats logits = around_zero(size.columns, 4);
        logits.back() = 150;
        Problem(size, logits, {1}).check();
    }
}

TEST_CASE("shares each row among threads, and writes each gradient once") {
    for (const RowMajor size : each_size({{4, 4099}})) {
        const Problem problem(size);
        const auto run = observe([&] { problem.answer(); });
        problem.verify(problem.on_cpu());
        rule::written_by_kernel(run, problem.gradients);
        rule::work_is_shared(run, problem.logits, 4 * size.rows, "Share each row among a block.");
        rule::read_about_once(run, problem.logits, 3.5,
                              "Once for the largest, once for the sum, and once for the gradients.");
        rule::stores_only(run, problem.gradients.size() * sizeof(float),
                          "Compute each exponential again when you store its gradient.");
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const RowMajor size : huge_sizes(most_words)) {
        const auto logits = huge_input<float>("logits", size);
        const auto targets = huge_buffer<const int>("targets", size.rows);
        const auto losses = huge_output<float>("losses", size.rows);
        const auto gradients = huge_output<float>("gradients", size);
        cross_entropy(logits.device(), targets.device(), losses.device(), gradients.device(), size.rows,
                      size.columns);
    }
}

TEST_CASE("is timed") {
    with_timed_size({2048, vocabulary}, 2 * sizeof(float), [](RowMajor size) {
        const Problem problem(size);
        const Benchmark bench({.bytes = 2.0 * sizeof(float) * elements_of(size)});
        const reference::Loss expected = bench.cpu([&] { return problem.on_cpu(); });
        bench.kernel([&] { problem.answer(); },
                     [&] {
                         expect_close(problem.losses, expected.losses, roundings(size.columns));
                         expect_close(problem.gradients, expected.gradients, roundings(size.columns));
                     });
        bench.device_copy();
    });
}
