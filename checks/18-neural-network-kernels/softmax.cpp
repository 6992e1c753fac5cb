// softmax turns rows into probabilities, whatever the size of their elements, in one pass over memory.
#include "support/rows.hpp"

using namespace rows;

namespace {

struct Problem {
    Problem(RowMajor matrix, Floats values) : size(matrix), x(input("x", matrix, std::move(values))) {}

    void answer() const { softmax(x.device(), y.device(), size.rows, size.columns); }

    Doubles on_cpu() const { return reference::softmax(x.host(), size.columns); }

    void verify() const {
        const Doubles expected = on_cpu();
        Doubles undivided, even_where_masked = expected;
        for (std::size_t first = 0; first < expected.size(); first += size.columns) {
            const auto row = std::span(expected).subspan(first, size.columns);
            const double largest = std::ranges::max(row);
            for (const double p : row) undivided.push_back(largest > 0 ? p / largest : 0);
            if (largest == 0) std::fill_n(&even_where_masked[first], size.columns, 1.0 / size.columns);
        }
        expect_close(
            y, expected, tolerance_of_probabilities(expected, size.columns),
            {{"The exponentials were not divided by their sum.", undivided},
             {"A row that is all minus infinity got equal shares. It should get zeros.", even_where_masked}});
    }

    RowMajor size;
    BufferOf<const float> x;
    BufferOf<float> y = output<float>("y", size);
};

void check(RowMajor size, Floats values) {
    const Problem problem(size, std::move(values));
    problem.answer();
    problem.verify();
}

}  // namespace

TEST_CASE("is right for matrices of every shape") {
    for (const RowMajor size : awkward_sizes()) check(size, around_zero(elements_of(size), 4));
}

TEST_CASE("is right for values whose exponentials do not fit in a float") {
    for (const RowMajor size : each_size({{2, 3}, {3, 600}})) {
        for (const int middle : {100, -200, 30'000}) {
            const Case named(text("values near ", middle));
            check(size, random_values<float>(elements_of(size), middle - 4, middle + 4));
        }
        const Case named("one value far above the others");
        Floats values = around_zero(elements_of(size), 4);
        for (int row = 0; row < size.rows; ++row)
            values[(row + 1) * size.columns - 1 - 100 * row % size.columns] = 150;
        check(size, values);
    }
}

TEST_CASE("gives masked elements nothing") {
    for (const RowMajor size : each_size({{2, 3}, {3, 600}})) {
        // Row r keeps only its last 1 + 90 * r elements.
        Floats values = around_zero(elements_of(size), 4);
        for (int row = 0; row < size.rows; ++row)
            std::fill_n(&values[row * std::size_t{1} * size.columns],
                        std::max(1, size.columns - 1 - 90 * row), -INFINITY);
        {
            const Case named("some elements are minus infinity");
            check(size, values);
        }
        const Case named("row 1 is all minus infinity");
        std::fill_n(&values[size.columns], size.columns, -INFINITY);
        check(size, values);
    }
}

TEST_CASE("goes through memory once") {
    for (const RowMajor size : each_size({{8, 2048}})) {
        const Problem problem(size, around_zero(elements_of(size), 4));
        const auto run = observe([&] { problem.answer(); });
        problem.verify();
        rule::written_by_kernel(run, problem.y);
        rule::work_is_shared(run, problem.y, 16 * size.rows, "Share each row among a warp or a block.");
        rule::read_about_once(run, problem.x, 1.5, "Keep the row in shared memory or in registers.");
        rule::stores_only(run, problem.y.size() * sizeof(float),
                          "Keep the exponentials in shared memory or in registers until their sum is known.");
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const RowMajor size : huge_sizes(most_columns)) {
        const auto x = huge_input<float>("x", size);
        const auto y = huge_output<float>("y", size);
        softmax(x.device(), y.device(), size.rows, size.columns);
    }
}

TEST_CASE("is timed") {
    for (const RowMajor wanted : {RowMajor{16'384, 4096}, {65'536, 768}}) {
        with_timed_size(wanted, 2 * sizeof(float), [](RowMajor size) {
            const Problem problem(size, around_zero(elements_of(size), 4));
            const Benchmark bench({.bytes = 2.0 * sizeof(float) * elements_of(size)});
            const Doubles expected = bench.cpu([&] { return problem.on_cpu(); });
            bench.kernel([&] { problem.answer(); },
                         [&] { expect_close(problem.y, expected, roundings(size.columns)); });
            bench.device_copy();
        });
    }
}
