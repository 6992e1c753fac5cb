// vector_loads adds vectors of any length and alignment, 16 bytes at a time where they are aligned.
#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

// How many floats past an aligned address each vector starts.
struct Offsets {
    int a = 0;
    int b = 0;
    int sum = 0;
};

Cases<Offsets> misalignments() {
    Cases<Offsets> cases;
    for (const Offsets at : {Offsets{1, 1, 1}, Offsets{2, 2, 2}, Offsets{3, 3, 3}, Offsets{1, 0, 0},
                             Offsets{0, 2, 0}, Offsets{0, 0, 3}, Offsets{3, 1, 2}}) {
        cases.add(
            at, text("offsets of ", 4 * at.a, ", ", 4 * at.b, " and ", 4 * at.sum, " bytes in a, b and sum"));
    }
    return cases;
}

struct Problem {
    int n = 0;
    Offsets offsets{};
    BufferOf<const float> a = input<float>("a", n, {.offset = offsets.a});
    BufferOf<const float> b = input<float>("b", n, {.offset = offsets.b});
    BufferOf<float> sum = output<float>("sum", n, {.offset = offsets.sum});

    void answer() const { vector_loads(a.device(), b.device(), sum.device(), n); }
    std::vector<float> expected() const { return reference::add(a.host(), b.host()); }
};

}  // namespace

// These come first because a lost tail is plainer to see after whole groups than alone.
TEST_CASE("adds whole groups of four, and then the tail") {
    for (const int n : each("n", {8, 11})) {
        const Problem problem{n};
        problem.answer();
        expect_equal(problem.sum, problem.expected());
    }
}

TEST_CASE("adds aligned vectors of every length") {
    for (const int n : awkward_lengths()) {
        const Problem problem{n};
        problem.answer();
        expect_equal(problem.sum, problem.expected());
    }
}

TEST_CASE("adds vectors that start anywhere") {
    for (const int n : each("n", {1, 2, 4, 7, 10, 2053})) {
        for (const Offsets offsets : misalignments()) {
            const Problem problem{n, offsets};
            problem.answer();
            expect_equal(problem.sum, problem.expected());
        }
    }
}

TEST_CASE("moves aligned vectors 16 bytes at a time, whatever their length") {
    for (const int n : each("n", {4096, 4099})) {
        const Problem problem{n};
        const auto run = observe([&] { problem.answer(); });
        rule::written_by_kernel(run, problem.sum);
        rule::work_is_shared(run, problem.sum);
        rule::wide_loads(run, sizeof(float4),
                         "All three pointers are aligned here, so only the last n % 4 elements need to be "
                         "read as single floats.");
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto a = huge_buffer<float>("a", n);
        const auto b = huge_buffer<float>("b", n);
        const auto sum = huge_output<float>("sum", n);
        vector_loads(a.device(), b.device(), sum.device(), n);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(3 * sizeof(float))) {
        const Problem problem{n};
        const Benchmark bench({.bytes = 3.0 * sizeof(float) * n});
        const auto expected = bench.cpu([&] { return problem.expected(); });
        bench.kernel([&] { problem.answer(); }, [&] { expect_equal(problem.sum, expected); });
        bench.device_copy();
    }
}
