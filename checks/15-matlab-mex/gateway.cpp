// c = gateway(a, b) adds singles or doubles of any size on the GPU, and answers all else with an error.
#include "reference.hpp"
#include "support/workspace.hpp"

using namespace mex;

namespace {

constexpr const char* statement = "c = gateway(a, b)";
constexpr int just_past_a_float = (1 << 24) + 1;

template <typename T>
struct Sum {
    Size size;
    BufferOf<const T> a = input<T>("a", elements_in(size), on_host);
    BufferOf<const T> b = input<T>("b", elements_in(size), on_host);
    BufferOf<T> c = output<T>("c", elements_in(size), on_host);

    void share(Workspace& octave) const {
        octave.share(a, size);
        octave.share(b, size);
    }

    void verify(const Workspace& octave) const {
        octave.fetch(c, size);
        expect_equal(
            c, reference::gateway(a.host(), b.host()),
            {{"It is all zeros, as a new array is. Copy the sum from the device to mxGetData of the result.",
              std::vector<T>(a.host().size())}});
    }
};

template <typename T>
void check_sizes(const char* noun) {
    for (const Size& size :
         each_size({{1, 3}, {1, 1}, {5, 1}, {2, 3}, {1, 257}, {3, 2, 4}, {0, 0}, {0, 3}, {37, 41}}, noun)) {
        const Sum<T> sum{size};
        Workspace octave("gateway");
        sum.share(octave);
        const Observation run = octave.call(statement);
        sum.verify(octave);
        if (elements_in(size) < 1000) continue;
        require_gpu_work(run, sum.c);
        if (sizeof(T) == sizeof(double)) show_counters(run);
    }
}

}  // namespace

TEST_CASE("adds doubles and singles of every size") {
    check_sizes<double>("array of doubles");
    check_sizes<float>("array of singles");
}

TEST_CASE("sets ans when no output is named") {
    const Case named("gateway([1 2], [3 4]) and no output");
    const Workspace octave("gateway");
    octave.prepare("ans = [];");
    octave.call("gateway([1 2], [3 4])");
    expect(octave.text_of("num2str(ans)") == "4  6",
           "Set plhs[0] also when nlhs is 0. The result then goes into the variable `ans`.");
}

TEST_CASE("refuses all other calls") {
    const char* integers = "Their bytes would be taken for floats or doubles: look at the class.";
    check_refusals(
        "gateway",
        {{"c = gateway([1 2], [3 4], [5 6])", "There are three inputs: nrhs is 3."},
         {"c = gateway([1 2])", "There is only one input: nrhs is 1, and prhs[1] does not exist."},
         {"c = gateway()", "There is no input: nrhs is 0."},
         {"[c, d] = gateway([1 2], [3 4])", "It asks for two outputs: nlhs is 2."},
         {"c = gateway(int64([1 2]), int64([3 4]))", text("These are integers. ", integers)},
         {"c = gateway(single([1 2]), [3 4])", "a is single, but b is double."},
         {"c = gateway([1 2], single([3 4]))", "a is double, but b is single."},
         {"c = gateway('ab', 'cd')", text("These are characters. ", integers)},
         {"c = gateway({1, 2}, {3, 4})", "These are cell arrays, which hold other arrays and no numbers."},
         {"c = gateway([1i 2], [3 4])", "a is complex. Its class is still double, so ask mxIsComplex."},
         {"c = gateway([1 2], [3 4i])", "b is complex. Its class is still double, so ask mxIsComplex."},
         {"c = gateway(sparse([1 2]), [3 4])", "a is sparse. Its class is still double, so ask mxIsSparse."},
         {"c = gateway([1 2], sparse([3 4]))", "b is sparse. Its class is still double, so ask mxIsSparse."},
         {"c = gateway([1 2], [3 4 5])", "b is longer than a."},
         {"c = gateway([1 2], [3; 4])", "a is 1 × 2 and b is 2 × 1. Equally many elements are not enough."},
         {"c = gateway(ones(2, 3, 4), ones(2, 4, 3))",
          "The sizes differ, although mxGetM and mxGetN agree. Compare all of mxGetDimensions."},
         {"c = gateway(ones(2, 3), ones(2, 3, 4))", "b has one dimension more than a."},
         {"c = gateway([], [1 2])", "a is empty, but b is not."}});
}

TEST_CASE("raises an error, and leaks nothing, when the GPU's memory is full") {
    constexpr std::size_t bytes = 100 * sizeof(double);
    for (const std::size_t free_bytes : shortages(bytes, 2 * bytes)) {
        const Sum<double> sum{{1, 100}};
        Workspace octave("gateway");
        sum.share(octave);
        with_free_memory(free_bytes, [&] {
            if (octave.try_call(statement)) sum.verify(octave);
        });
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : large_case(just_past_a_float, text("a column of ", just_past_a_float, " singles"))) {
        const Sum<float> sum{{n, 1}};
        Workspace octave("gateway");
        sum.share(octave);
        octave.call(statement);
        sum.verify(octave);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(3 * sizeof(double), 1 << 23)) {
        const Sum<double> sum{{n, 1}};
        const Benchmark bench({.bytes = 3.0 * sizeof(double) * n});
        bench.cpu([&] { return reference::gateway(sum.a.host(), sum.b.host()); });
        if (!bench.on_gpu()) continue;
        Workspace octave("gateway");
        sum.share(octave);
        bench.kernel([&] { octave.run(statement); }, [&] { sum.verify(octave); }, "whole call");
        bench.yardstick("Octave's a + b", [&] { octave.run("c = a + b"); });
    }
}
