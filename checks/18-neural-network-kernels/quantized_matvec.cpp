// quantized_matvec multiplies by 4-bit weights, which it unpacks as it goes.
#include "support/rows.hpp"
#include "yardsticks.hpp"

using namespace rows;

namespace {

using Bytes = std::vector<unsigned char>;

struct Problem {
    RowMajor size;
    RowMajor bytes{size.rows, size.columns / 2};
    RowMajor groups{size.rows, size.columns / group_size};
    BufferOf<const unsigned char> packed =
        input("packed", bytes, random_values<unsigned char>(elements_of(bytes), 0, 255));
    HalfInput scales{"scales", groups, random_values<float>(elements_of(groups), 0.01, 0.05)};
    HalfInput x{"x", size.columns, around_zero(size.columns, 2)};
    BufferOf<float> y = output<float>("y", size.rows);

    void answer() const {
        quantized_matvec(packed.device(), scales.device(), x.device(), y.device(), size.rows, size.columns);
    }

    template <typename... Unpack>
    Doubles on_cpu(Unpack... unpack) const {
        return reference::quantized_matvec(packed.host(), scales.values, x.values, unpack...);
    }

    // The terms have mixed signs, so the partial sums stay far below this magnitude.
    Tolerance tolerance() const { return roundings(16, 8 * 0.05 * sum_of_magnitudes(x.values)); }

    void verify() const {
        using reference::unpacked;
        const Doubles expected = on_cpu();
        expect_close(
            y, expected, tolerance(),
            {{"The two weights of each byte are swapped. The first is in the low four bits.",
              on_cpu([](const Bytes& all, std::size_t i) { return unpacked(all, i ^ 1); })},
             {"The weights were taken as 0 to 15. In two's complement, 8 to 15 stand for -8 to -1.",
              on_cpu([](const Bytes& all, std::size_t i) { return unpacked(all, i) & 15; })},
             {"8 was taken off every weight. That is another format. In two's complement, 0 to 7 stand for "
              "themselves, and 8 to 15 for -8 to -1.",
              on_cpu([](const Bytes& all, std::size_t i) { return (unpacked(all, i) & 15) - 8; })},
             {"Each word was unpacked from its high end. Its first weight is in its lowest four bits.",
              on_cpu([](const Bytes& all, std::size_t i) { return unpacked(all, i ^ 7); })}});
    }
};

}  // namespace

TEST_CASE("is right for matrices of every shape") {
    for (const RowMajor size :
         each_size({{1, 128}, {0, 128}, {3, 256}, {35, 384}, {9, 1152}, {2, 4224}, {1, 32'768}})) {
        const Problem problem{size};
        problem.answer();
        problem.verify();
    }
}

TEST_CASE("shares each row among threads, and stores no unpacked weights") {
    for (const RowMajor size : each_size({{16, 4096}})) {
        const Problem problem{size};
        const auto run = observe([&] { problem.answer(); });
        problem.verify();
        rule::written_by_kernel(run, problem.y);
        rule::work_is_shared(run, problem.packed, 2 * size.rows, "Share each row among a warp or a block.");
        rule::read_about_once(run, problem.packed, 2.5, "Load a word once, and unpack all its weights.");
        rule::stores_only(run, problem.packed.size(),
                          "Unpack each weight into a variable, just before its product.");
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const RowMajor size : huge_sizes(32'768, group_size)) {
        const auto packed = huge_input<unsigned char>("packed", RowMajor{size.rows, size.columns / 2});
        const auto scales = huge_input<__half>("scales", RowMajor{size.rows, size.columns / group_size});
        const auto x = huge_buffer<const __half>("x", size.columns);
        const auto y = huge_output<float>("y", size.rows);
        quantized_matvec(packed.device(), scales.device(), x.device(), y.device(), size.rows, size.columns);
    }
}

TEST_CASE("is timed") {
    with_timed_size({32'768, 16'384}, 3, [](RowMajor size) {
        const Problem problem{size};
        const Benchmark bench({.bytes = elements_of(size) * (0.5 + 2.0 / group_size)});
        const Doubles expected = bench.cpu([&] { return problem.on_cpu(); });
        bench.kernel([&] { problem.answer(); },
                     [&] { expect_close(problem.y, expected, problem.tolerance()); });
        if (!bench.on_gpu()) return;
        // Its values do not matter for the time.
        const auto halves = workspace<__half>("unpacked weights", size);
        bench.yardstick("cuBLAS on FP16 weights", [&] {
            expect(YARDSTICK(cublas_half_matvec)(halves.device(), problem.x.device(), problem.y.device(),
                                                 size.rows, size.columns),
                   "cuBLAS refused the product.");
        });
    });
}
