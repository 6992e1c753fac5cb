#include "harness/compare/explanation.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "fixture.hpp"

namespace {

using Cell = report::CellMap::Cell;

struct Explaining : Fixture {
    // The verdict on an answer that writes `out`, given the right values.
    template <typename T = float, typename Answer>
    std::string on(Extent extent, const Answer& answer) {
        const auto right = distinct_values<T>(extent.elements());
        const auto out = output<T>("out", extent);
        answer(out.device(), right.data());
        return verdict([&] { expect_equal(out, right); });
    }

    std::string on_first(int written, int n) {
        return on(n, [&](float* out, const float* right) { std::copy_n(right, written, out); });
    }

    // The same where the simulator saw a launch on line 9, which stored on line 4.
    report::Finding seen(Extent extent, std::vector<bool> unwritten, std::array<unsigned, 3> grid,
                         std::array<unsigned, 3> block) {
        const auto right = distinct_values<int>(extent.elements());
        const simulator::AccessCount store{.where = {"a.cu", 4},
                                           .direction = simulator::Direction::store,
                                           .buffer = "out",
                                           .bytes_per_lane = 4,
                                           .lanes = 1};
        const simulator::Activity activity{
            {{.kernel = "k", .where = {"a.cu", 9}, .grid = grid, .block = block, .accesses = {store}}}};
        return explain({"out", extent, right, right, exact, std::move(unwritten)}, {}, &activity);
    }

    const Tolerance exact{};
};

}  // namespace

TEST_CASE_FIXTURE(Explaining, "missing parts are explained") {
    CHECK(on_first(100, 100) == "passed");
    CHECK(on_first(0, 0) == "passed");
    CHECK_SAYS(on_first(0, 100), "Nothing was written: out was never written.");
    CHECK_SAYS(verdict([] { expect_equal(output<float>("out", 1), 28.53F); }), "out[0] should be 28.53.");
    CHECK_SAYS(on_first(256, 1024), "Only the first block");
    CHECK_SAYS(on_first(256, 1000), "Only the first block");
    CHECK_SAYS(on_first(768, 1000),
               "The end is missing: Only the first 768 elements of out were written, but it has 1,000.");
    CHECK_SAYS(on(9, [](float* out, const float* right) { std::memcpy(out, right, 9); }), "Too few bytes");
    CHECK_SAYS(on(6,
                  [](float* out, const float* right) {
                      for (int i = 0; i < 6; i += 2) out[i] = right[i];
                  }),
               "3 of the 6 elements of out were never written");
    CHECK_SAYS(on(Shape{5, 3},
                  [](float* out, const float* right) {
                      for (const int i : {0, 1, 5, 6}) out[i] = right[i];
                  }),
               "the first 2 of its 5 columns and the first 2 of its 3 rows");
}

TEST_CASE_FIXTURE(Explaining, "an in-out buffer that was left alone is called unchanged") {
    const auto y = in_out("y", std::vector{1, 2, 3});
    CHECK_SAYS(verdict([&] { expect_equal(y, std::vector{2, 4, 6}); }), "Nothing was changed");
    y.device()[0] = 2;
    CHECK_SAYS(verdict([&] {
                   expect_equal(y, std::vector{2, 4, 6});
               }),
               "Only the first element of y was changed");
}

TEST_CASE_FIXTURE(Explaining, "the launch tells a short grid from a missing block index") {
    std::vector<bool> last_missing(33);
    last_missing.back() = true;
    const report::Finding short_grid = seen(33, last_missing, {1, 1, 1}, {32, 1, 1});
    CHECK_SAYS(short_grid.message, "1 block of 32 threads");
    CHECK(short_grid.where.line == 9);

    const report::Finding same_index = seen(33, last_missing, {2, 1, 1}, {32, 1, 1});
    CHECK_SAYS(same_index.message, "blockIdx");
    CHECK(same_index.where.line == 4);

    const report::Finding narrow =
        seen(Shape{3, 2}, {false, false, true, false, false, true}, {1, 1, 1}, {2, 2, 1});
    CHECK_SAYS(narrow.message, "only 2 threads along x");
    CHECK(narrow.where.line == 9);

    const auto one_row = seen(Shape{2, 2}, {false, false, true, true}, {1, 2, 1}, {2, 1, 1});
    CHECK_SAYS(one_row.message, "Along y, only one block's worth");
}

TEST_CASE_FIXTURE(Explaining, "values in the wrong places are explained") {
    const auto from = [&](Extent extent, auto source) {
        return on(extent, [&](float* out, const float* right) {
            for (int i = 0; i < extent.elements(); ++i)
                out[i] = source(i) >= 0 && source(i) < extent.elements() ? right[source(i)] : 0;
        });
    };
    CHECK_SAYS(from(Shape{5, 3}, [](int i) { return i % 5 * 3 + i / 5; }), "transposed");
    CHECK_SAYS(from(Shape{5, 3}, [](int i) { return i % 3 * 5 + i / 3; }), "transposed");
    CHECK_SAYS(from(9, [](int i) { return i + 1; }), "the element after it");
    CHECK_SAYS(from(9, [](int i) { return i - 1; }), "the element before it");
    CHECK_SAYS(from(Shape{5, 3}, [](int i) { return i + 5; }), "the row after it");
    CHECK_SAYS(from(Shape{5, 4}, [](int i) { return i / 5 * 8 + i % 5; }), "rows were read 8 elements apart");
    CHECK_SAYS(from(Shape{5, 4}, [](int i) { return i % 8 < 5 ? i / 8 * 5 + i % 8 : -1; }),
               "rows were written 8 elements apart");
    CHECK(from(9, [](int i) { return 8 - i; }) ==
          "wrong-result: Wrong result: 8 of the 9 elements of out are wrong.");
}

TEST_CASE_FIXTURE(Explaining, "wrong values are explained") {
    CHECK_SAYS(on(1, [](float* out, const float*) { *out = std::nanf(""); }), "not a number");
    CHECK_SAYS(on(1, [](float* out, const float* right) { *out = *right * 1.00001F; }), "Nearly right");
    CHECK_SAYS(on(1, [](float* out, const float* right) { *out = *right * 1.01F; }),
               "wrong-result: Wrong result");
    CHECK_SAYS(verdict([] { expect_close("x", 1.000001F, 1, roundings(2)); }),
               "up to 4 times what rounding explains");
    CHECK_SAYS(on<int>(9,
                       [](int* out, const int* right) {
                           std::transform(right, right + 9, out, [](int value) { return value - 1; });
                       }),
               "off by more than 1");
    CHECK_SAYS(verdict([] { expect_equal("bins", std::vector(9, 1), std::vector(9, 0)); }), "Wrong result");
    CHECK_SAYS(verdict([] { expect_equal("sum", 576.0F, 2.25F); }), "exactly 256 times");
    CHECK_SAYS(verdict([] {
                   expect_equal("bins", std::vector{1, 0, 2}, std::vector{5, 0, 3});
               }),
               "5 of a total of 8 went missing");
    CHECK_SAYS(verdict([] {
                   expect_equal("bins", std::vector{1, 0, 4}, std::vector{5, 0, 3});
               }),
               "Wrong result");
}

TEST_CASE_FIXTURE(Explaining, "a check's own explanation is used only where it fits") {
    const auto on_result = [&](int got) {
        return verdict([&] { expect_equal("x", got, -1, {{"Swapped.", -20}, {"Doubled.", -30}}); });
    };
    CHECK(on_result(-1) == "passed");
    CHECK(on_result(-30).ends_with("\nDoubled."));
    CHECK(on_result(-40).ends_with("but it is -40."));
}

TEST_CASE_FIXTURE(Explaining, "a picture marks the wrong cells, and a table gives their values") {
    std::vector<int> right(128 * 2, 5);
    const auto out = output<int>("out", Shape{128, 2});
    std::copy_n(right.begin(), 255, out.device());
    out.device()[3] = 9;
    verdict([&] { expect_equal(out, right); });

    const auto& map = std::get<report::CellMap>(finding.pictures.at(0));
    CHECK(map.columns_per_cell == 2);
    CHECK((map.cells[0][0] == Cell::right && map.cells[0][1] == Cell::wrong &&
           map.cells[1][63] == Cell::unwritten));
    CHECK(std::get<report::Table>(finding.pictures.at(1)).rows ==
          std::vector<std::vector<std::string>>{{"element", "expected", "got"},
                                                {"out (row 0, column 3)", "5", "9"},
                                                {"out (row 1, column 127)", "5", "never written"}});
}

TEST_CASE_FIXTURE(Explaining,
                  "too few bytes are blamed on a call that moved that many, and on nothing else") {
    const std::vector<int> right{1, 2, 3, 4};
    std::vector<int> got{1, 0, 0, 0};
    std::memset(&got[1], simulator::unwritten_byte, 3 * sizeof(int));
    const auto after_copying = [&](std::uint64_t bytes) {
        const simulator::Activity activity{
            .calls = {{.function = "cudaMemcpy", .where = {"a.cu", 20}, .bytes = bytes}}};
        return explain({"out", 4, got, right, exact, {}, true}, {}, &activity);
    };
    CHECK(after_copying(4).title == "Too few bytes");
    CHECK(after_copying(4).where.line == 20);
    CHECK(after_copying(16).title == "The end is missing");
}

TEST_CASE_FIXTURE(Explaining, "a wrong value is shown beside the inputs at its place") {
    const auto x = input("x", std::vector{3});
    const auto other = input("other", std::vector{1, 2});
    const auto y = in_out("y", std::vector{10});
    *y.device() = 7;
    verdict([&] { expect_equal(y, 13); });
    CHECK(std::get<report::Table>(finding.pictures.at(0)).rows ==
          std::vector<std::vector<std::string>>{{"element", "x", "y before", "expected", "got"},
                                                {"y[0]", "3", "10", "13", "7"}});
}
