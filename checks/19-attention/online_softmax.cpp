// online_softmax averages each row's values by the softmax of its scores, in one pass.
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;
using reference::Doubles;
using reference::Floats;

namespace {

Cases<RowMajor> each_size(std::initializer_list<RowMajor> sizes, Trial trial = Trial::ordinary) {
    Cases<RowMajor> cases;
    for (const RowMajor size : sizes)
        cases.add(size, text("rows = ", size.rows, ", length = ", size.columns), trial);
    return cases;
}

Floats scores_between(RowMajor size, double least, double most) {
    return random_values<float>(Extent(size).elements(), least, most);
}

struct Problem {
    Problem(RowMajor matrix, Floats chosen)
        : size(matrix), scores(input("scores", matrix, std::move(chosen))) {}

    void answer() const {
        online_softmax(scores.device(), values.device(), out.device(), size.rows, size.columns);
    }

    Doubles on_cpu() const { return reference::online_softmax(scores.host(), values.host(), size.columns); }

    Tolerance tolerance() const { return roundings(size.columns + 16, 2.0); }

    // `cause` explains any result that is wrong, and is a number.
    void check(std::string_view cause = {}) const {
        answer();
        const Floats result = out.result();
        const bool is_explained =
            !cause.empty() && std::ranges::all_of(result, [](float got) { return std::isfinite(got); });
        expect_close(out, on_cpu(), tolerance(), {{cause, is_explained ? result : Floats{}}});
    }

    RowMajor size;
    BufferOf<const float> scores;
    BufferOf<const float> values = input("values", size, scores_between(size, -1, 2));
    BufferOf<float> out = output<float>("out", size.rows);
};

// Each row goes evenly from `first` to `last`.
Floats ramps(RowMajor size, float first, float last) {
    Floats scores(Extent(size).elements());
    for (std::size_t i = 0; i < scores.size(); ++i)
        scores[i] =
            std::lerp(first, last, static_cast<float>(i % size.columns) / static_cast<float>(size.columns));
    return scores;
}

}  // namespace

TEST_CASE("is right for rows of every length") {
    for (const RowMajor size : each_size({{1, 1}, {1, 3}, {3, 33}, {2, 257}, {35, 8}, {2, 5003}})) {
        const Case named("all scores are equal");
        Problem(size, ramps(size, 0, 0)).check();
    }
    for (const RowMajor size : each_size({{1, 3}, {2, 257}, {2, 5003}})) {
        const Case named("the scores fall along the row");
        Problem(size, ramps(size, 3, -3))
            .check(
                "It was right while all the scores were equal. Each thread's sums go with its own largest "
                "score, so multiply them by exp(its largest - the row's largest) before they are added up.");
    }
    for (const RowMajor size : each_size({{1, 3}, {2, 5003}})) {
        const Case named("the scores rise along the row");
        Problem(size, ramps(size, -3, 3))
            .check(
                "It was right while each thread met its largest score first. When a larger one comes, both "
                "sums so far must be multiplied by exp(old largest - new largest).");
    }
    for (const RowMajor size : each_size({{3, 700}, {1, 70'001}}))
        Problem(size, scores_between(size, -4, 4)).check();
}

TEST_CASE("is right for scores whose exponentials do not fit in a float") {
    for (const RowMajor size : each_size({{2, 3}, {2, 2100}})) {
        for (const int middle : {100, -200, -30'000}) {
            const Case named(text("scores near ", middle));
            Problem(size, scores_between(size, middle - 4, middle + 4)).check();
        }
        const Case named("the scores rise from -500 to 500");
        Problem(size, ramps(size, -500, 500)).check();
    }
}

TEST_CASE("gives masked elements nothing") {
    for (const RowMajor size : each_size({{2, 3}, {2, 2100}})) {
        Floats scores = scores_between(size, -4, 4);
        std::fill_n(scores.begin(), size.columns * 2 / 3, -INFINITY);
        {
            const Case named("the first scores are minus infinity");
            Problem(size, scores)
                .check(
                    "If the largest score so far is minus infinity too, their difference is NaN. Start it at "
                    "-FLT_MAX.");
        }
        const Case named("row 1 is all minus infinity");
        std::fill_n(&scores[size.columns], size.columns, -INFINITY);
        Problem(size, scores).check();
    }
}

TEST_CASE("reads each score once") {
    for (const RowMajor size : each_size({{2, 60'000}})) {
        const Problem problem(size, scores_between(size, -4, 4));
        const auto run = observe([&] { problem.answer(); });
        expect_close(problem.out, problem.on_cpu(), problem.tolerance());
        rule::written_by_kernel(run, problem.out);
        rule::work_is_shared(run, problem.scores, 16 * size.rows, "Share each row among a warp or a block.");
        rule::read_about_once(run, problem.scores, 1.5,
                              "Do not look for the largest score first. Keep the largest so far.");
        rule::stores_only(run, problem.scores.size(), "Keep the sums in registers.");
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const RowMajor size : each_size({{longest_side, 3}, {longest_side, 8600}}, Trial::sampled)) {
        const auto scores = huge_input<float>("scores", size);
        const auto values = huge_input<float>("values", size);
        const auto out = huge_output<float>("out", size.rows);
        online_softmax(scores.device(), values.device(), out.device(), size.rows, size.columns);
    }
}

TEST_CASE("is timed") {
    constexpr int length = 16'384;
    for (const int rows : timed_length(2 * sizeof(float) * length, 4096, 8)) {
        const Case named(text("rows of ", length));
        const RowMajor size{rows, length};
        const Problem problem(size, scores_between(size, -4, 4));
        const Benchmark bench({.bytes = 2.0 * sizeof(float) * rows * length});
        const Doubles expected = bench.cpu([&] { return problem.on_cpu(); });
        bench.kernel([&] { problem.answer(); },
                     [&] { expect_close(problem.out, expected, problem.tolerance()); });
        bench.device_copy();
    }
}
