// bug_default_stream queues all its work in the caller's stream, whichever kind of stream that is.
#include "exercises.hpp"
#include "harness/callers_stream.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

struct Problem {
    int n;
    CallersStream stream{};
    BufferOf<const unsigned> numbers = input<unsigned>("numbers", n);
    BufferOf<int> counts = output<int>("counts", 10);

    void answer() const { bug_default_stream(numbers.device(), counts.device(), n, stream.get()); }
    void verify() const { expect_equal(counts, reference::last_digits(numbers.host())); }
};

void counts_in(std::string_view kind_of_stream, unsigned flags) {
    for (const int n : awkward_lengths({.least = 1})) {
        const Case kind(kind_of_stream);
        const Problem problem{n, CallersStream(flags)};
        problem.answer();
        problem.verify();
    }
}

}  // namespace

TEST_CASE("counts in a blocking stream") {
    counts_in("a blocking stream", cudaStreamDefault);
}

TEST_CASE("counts in a non-blocking stream") {
    counts_in("a non-blocking stream", cudaStreamNonBlocking);
}

TEST_CASE("only queues its work, and in the caller's stream") {
    for (const int n : each("n", {2050})) {
        const Case kind("a non-blocking stream");
        const Problem problem{n};
        const auto run = observe([&] { problem.answer(); });
        problem.verify();
        rule::no_host_wait(run, "One stream keeps its work in order without the host's help.");
        rule::ordered_in_stream(run, problem.stream.get());
        rule::written_by_kernel(run, problem.counts);
        rule::work_is_shared(run, problem.numbers);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto numbers = huge_input<unsigned>("numbers", n);
        const auto counts = output<int>("counts", 10);
        bug_default_stream(numbers.device(), counts.device(), n, nullptr);
    }
}
