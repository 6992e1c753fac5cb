// keep_on_device holds a matrix on the GPU between calls, so that a product allocates nothing and moves only
// two vectors. `clear` releases it all.
#include "reference.hpp"
#include "support/workspace.hpp"

using namespace mex;

namespace {

constexpr const char* set = "keep_on_device('set', A)";
constexpr const char* times = "y = keep_on_device('times', x)";

struct Matrix {
    int m;
    int n;
    std::vector<double> elements = distinct_values<double>(m * n);

    void put(const Workspace& octave) const {
        octave.put("A", elements);
        octave.prepare(text("A = reshape(A, ", std::to_string(m), ", ", std::to_string(n), ");"));
    }

    // The answer must have a copy of its own: Octave changes the elements where they lie.
    void keep(const Workspace& octave) const {
        put(octave);
        octave.call(set);
        octave.prepare("for e = 1:min(numel(A), 100), A(e) = 0; end");
    }
};

struct Product {
    const Matrix& a;
    BufferOf<const double> x = input<double>("x", ColumnMajor{a.n, 1}, on_host);
    BufferOf<double> y = output<double>("y", a.m, on_host);

    std::vector<double> result() const { return reference::keep_on_device(a.elements, x.host(), a.m); }

    void verify(const Workspace& octave) const {
        octave.fetch(y, {a.m, 1});
        expect_close(y, result(), roundings(a.n, 100.0 * 100 * a.n),
                     {{"It is all zeros, as a new array is. Copy the product to mxGetData of the result.",
                       std::vector<double>(a.m)}});
    }

    Observation check(const Workspace& octave) const {
        octave.put("x", x.host());
        Observation run = octave.call(times);
        verify(octave);
        return run;
    }
};

void require_reuse(const Observation& run) {
    if (!run.optimised) return;
    for (const auto& call : run.optimised->calls) {
        for (const char* costly : {"cudaMalloc", "cudaHostAlloc", "cudaHostRegister", "cublasCreate"}) {
            if (!call.function.starts_with(costly)) continue;
            rule::broken(
                {"rule/allocation-in-every-call", "Every call allocates"},
                "The result is right, but this line runs in every call of 'times', and it can take longer "
                "than the product.\nDo it once, in 'set', and keep what it gives in a static variable.",
                call.where);
        }
    }
}

void require_pinned(const Observation& run) {
    if (!run.optimised) return;
    for (const auto& step : run.optimised->steps) {
        using enum warpbook::simulator::Step::Kind;
        if (!step.pageable || (step.kind != upload && step.kind != download)) continue;
        rule::broken(
            {"rule/pageable-copy", "A copy uses pageable memory"},
            "The result is right, but this copy's host memory is not pinned, as an mxArray's never is.\n"
            "Keep a pinned buffer for each vector, and use std::memcpy between that and the mxArray.",
            step.where);
    }
}

}  // namespace

TEST_CASE("multiplies again and again, by matrices of every shape") {
    for (const Size& size :
         each_size({{2, 3}, {1, 1}, {5, 2}, {3, 0}, {0, 3}, {2, 300}, {131, 37}}, "matrix")) {
        const Matrix a{size[0], size[1]};
        const Workspace octave("keep_on_device");
        const Product first{a};
        const Observation start = observe([&] {
            a.keep(octave);
            first.check(octave);
        });
        const Observation run = Product{a}.check(octave);
        if (a.m < 100) continue;
        require_reuse(run);
        rule::transfers_at_most(run, sizeof(double) * (a.n + a.m), sizeof(double) * a.m,
                                "Copy A to the device once, in 'set'.");
        require_pinned(run);
        require_gpu_work(start, first.y);
        show_counters(run);
    }
}

TEST_CASE("replaces its matrix") {
    const Case named("one 'set' after another");
    const Workspace octave("keep_on_device");
    for (const Size& size : each_size({{2, 3}, {2, 3}, {70, 5}, {0, 0}, {3, 7}}, "matrix")) {
        const Matrix a{size[0], size[1]};
        a.keep(octave);
        Product{a}.check(octave);
    }
}

TEST_CASE("forgets its matrix at `clear`, and can be used again") {
    if (!unloads()) return;
    const Matrix a{2, 3};
    Workspace octave("keep_on_device");
    for (const char* when : {"'times' before any 'set'", "'times' after `clear keep_on_device`"}) {
        const Case named(when);
        octave.refuses({"y = keep_on_device('times', [1; 2; 3])", "No matrix is kept."});
        a.keep(octave);
        Product{a}.check(octave);
        octave.prepare("clear keep_on_device");
    }
    const Case named("`clear keep_on_device` after 'set'");
    octave.require_exit_function();
    a.keep(octave);
}

TEST_CASE("refuses all other calls, and still has its matrix afterwards") {
    const Matrix a{2, 3};
    const Workspace octave("keep_on_device");
    a.keep(octave);
    for (const BadCall& call : std::vector<BadCall>{
             {"keep_on_device()", "There is no command."},
             {"keep_on_device('set')", "There is no matrix."},
             {"keep_on_device('set', 1, 1)", "There are three inputs."},
             {"keep_on_device(1, 1)", "The command is no text."},
             {"keep_on_device('settle down', 1)", "There is no such command."},
             {"keep_on_device('get', 1)", "There is no such command."},
             {"B = keep_on_device('set', 1)", "'set' has no output."},
             {"keep_on_device('set', int64(1))", "The matrix is not of class double."},
             {"keep_on_device('set', 1i)", "The matrix is complex."},
             {"keep_on_device('set', sparse(1))", "The matrix is sparse."},
             {"keep_on_device('set', ones(2, 2, 2))", "The array has three dimensions."},
             {"y = keep_on_device('times', [1; 2; 3; 4])", "The matrix has 3 columns, but x has 4 rows."},
             {"y = keep_on_device('times', ones(3, 2))", "x has two columns."},
             {"y = keep_on_device('times', int64([1; 2; 3]))", "x is not of class double."},
             {"[y, z] = keep_on_device('times', [1; 2; 3])", "It asks for two outputs."}}) {
        const Case named(call.statement);
        octave.refuses(call);
        named.rename(text("'times' after ", call.statement, " was refused"));
        Product{a}.check(octave);
    }
}

TEST_CASE("raises an error, and leaks nothing, when the GPU's memory is full") {
    constexpr std::size_t bytes = 20 * sizeof(double);
    for (const std::size_t free_bytes : shortages(bytes, 3 * bytes)) {
        const Matrix a{20, 2};
        const Workspace octave("keep_on_device");
        a.put(octave);
        with_free_memory(free_bytes, [&] { octave.try_call(set); });
        a.keep(octave);
        Product{a}.check(octave);
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_shape(sizeof(double), {512, 32768})) {
        const Matrix a{shape.height, shape.width};
        const Product product{a};
        const Benchmark bench({.bytes = 1.0 * sizeof(double) * a.m * a.n});
        bench.cpu([&] { return product.result(); });
        if (!bench.on_gpu()) continue;
        const Workspace octave("keep_on_device");
        a.keep(octave);
        octave.put("x", product.x.host());
        bench.kernel([&] { octave.run(times); }, [&] { product.verify(octave); }, "whole call");
    }
}
