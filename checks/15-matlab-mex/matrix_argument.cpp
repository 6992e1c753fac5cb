// C = matrix_argument(A, B, bias) has cuBLAS multiply Octave's matrices, and adds the bias to each column.
#include "reference.hpp"
#include "support/workspace.hpp"

using namespace mex;

namespace {

constexpr const char* statement = "C = matrix_argument(A, B, bias)";

struct Sizes {
    int m;
    int n;
    int k;
};

struct Product {
    Sizes sizes;
    int m = sizes.m;
    int n = sizes.n;
    int k = sizes.k;
    BufferOf<const double> a = input<double>("A", ColumnMajor{m, k}, on_host);
    BufferOf<const double> b = input<double>("B", ColumnMajor{k, n}, on_host);
    BufferOf<const double> bias = input<double>("bias", m, on_host);
    BufferOf<double> c = output<double>("C", ColumnMajor{m, n}, on_host);

    void share(Workspace& octave) const {
        octave.share(a, {m, k});
        octave.share(b, {k, n});
        octave.share(bias, {m, 1});
    }

    std::vector<double> result() const {
        return reference::matrix_argument(a.host(), b.host(), bias.host(), n, k);
    }

    Tolerance tolerance() const { return roundings(k + 1, 100.0 * 100 * (k + 1)); }

    void verify(const Workspace& octave) const {
        const std::vector<double> zeros(bias.host().size());
        const std::vector<double> product = reference::matrix_argument(a.host(), b.host(), zeros, n, k);
        std::vector<double> bias_by_rows = product;
        for (int i = 0; i < m * n; ++i) bias_by_rows[i] += bias.host()[i / n];
        const bool is_square = m == n && n == k;

        octave.fetch(c, {m, n});
        expect_close(
            c, result(), tolerance(),
            {{"This is A·B without the bias. With beta = 0, cuBLAS overwrites what the kernel put into C.",
              product},
             {"This is the bias alone: the product was not added.",
              reference::matrix_argument({}, {}, bias.host(), n, 0)},
             {"The bias was laid out as if C were row-major. It is column-major, so the row varies fastest: "
              "element i is in row i % m.",
              bias_by_rows},
             {"This has B·A in place of A·B. The swap is for row-major matrices, and these are column-major "
              "already.",
              is_square ? reference::matrix_argument(b.host(), a.host(), bias.host(), n, k)
                        : std::vector<double>{}}});
    }
};

std::string name_of(Sizes sizes) {
    return text("m = ", sizes.m, ", n = ", sizes.n, ", k = ", sizes.k);
}

}  // namespace

TEST_CASE("multiplies matrices of every shape") {
    Cases<Sizes> cases;
    for (const Sizes sizes : {Sizes{3, 3, 3},
                              {1, 1, 1},
                              {3, 2, 4},
                              {2, 5, 3},
                              {0, 3, 2},
                              {3, 0, 2},
                              {3, 2, 0},
                              {300, 3, 2},
                              {3, 300, 2},
                              {67, 35, 9}})
        cases.add(sizes, name_of(sizes));
    for (const Sizes sizes : cases) {
        const Product product{sizes};
        Workspace octave("matrix_argument");
        product.share(octave);
        const Observation run = octave.call(statement);
        product.verify(octave);
        if (sizes.k < 9) continue;
        rule::computed_by(run, "gemm", "cublasDgemm takes these matrices as they are.");
        // C may go there too, as a way to bring the bias.
        rule::transfers_at_most(
            run,
            sizeof(double) *
                (product.a.size() + product.b.size() + product.bias.size() + product.c.size() + 2),
            sizeof(double) * product.c.size(), "Leave C on the device until it is finished.");
    }
}

TEST_CASE("refuses all other calls") {
    const auto with = [](const char* inputs) { return text("C = matrix_argument(", inputs, ")"); };
    check_refusals("matrix_argument",
                   {{with("1, 1, 1, 1"), "There are four inputs."},
                    {with("1, 1"), "There are only two inputs."},
                    {"[C, D] = matrix_argument(1, 1, 1)", "It asks for two outputs."},
                    {with("int64(1), 1, 1"), "A is not of class double."},
                    {with("1, 1i, 1"), "B is complex."},
                    {with("1, 1, sparse(1)"), "bias is sparse."},
                    {with("ones(2, 3), ones(4, 5), ones(2, 1)"), "A has 3 columns, but B has 4 rows."},
                    {with("ones(2, 3), ones(3, 4), ones(4, 1)"), "A has 2 rows, but bias has 4."},
                    {with("ones(2, 3), ones(3, 4), ones(2, 2)"), "bias has two columns."},
                    {with("ones(2, 3), ones(3, 4), ones(1, 2)"), "bias is a row, not a column."},
                    {with("ones(2, 3), ones(3, 2, 2), ones(2, 1)"),
                     "B has three dimensions, which mxGetN does not show."},
                    {with("ones(0, 3), ones(4, 5), ones(0, 1)"),
                     "A has 3 columns, but B has 4 rows, even if A is empty."}});
}

TEST_CASE("raises an error, and leaks nothing, when the GPU's memory is full") {
    constexpr std::size_t bytes = 100 * sizeof(double);
    for (const std::size_t free_bytes : shortages(bytes, 3 * bytes)) {
        const Product product{{10, 10, 10}};
        Workspace octave("matrix_argument");
        product.share(octave);
        with_free_memory(free_bytes, [&] {
            if (octave.try_call(statement)) product.verify(octave);
        });
    }
}

TEST_CASE("copes with the largest sizes") {
    constexpr Sizes large{4097, 4097, 1};
    for (const Sizes sizes : large_case(large, name_of(large))) {
        const Product product{sizes};
        Workspace octave("matrix_argument");
        product.share(octave);
        octave.call(statement);
        octave.fetch(product.c, {product.m, product.n});
        expect_close(product.c, product.result(), product.tolerance());
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_shape(3 * sizeof(double), {1024, 1024}, 256 * 256)) {
        const Product product{{shape.height, shape.width, shape.width}};
        const Benchmark bench({.flops = 2.0 * product.m * product.n * product.k});
        const std::vector<double> expected = bench.cpu([&] { return product.result(); });
        if (!bench.on_gpu()) continue;
        Workspace octave("matrix_argument");
        product.share(octave);
        const auto verify = [&] {
            octave.fetch(product.c, {product.m, product.n});
            expect_close(product.c, expected, product.tolerance());
        };
        bench.kernel([&] { octave.run(statement); }, verify, "whole call");
    }
}
