// Verdicts on matrices that have a leading dimension, or are column-major.
#include <algorithm>

#include "fixture.hpp"
#include "harness/compare/explanation.hpp"
#include "harness/session/device.hpp"

using Cell = report::CellMap::Cell;

TEST_CASE_FIXTURE(Fixture, "a column-major matrix is named and drawn the right way round") {
    const auto a = in_out("a", ColumnMajor{3, 2, 5}, std::vector{1, 2, 3, 4, 5, 6});
    CHECK(a.device()[5] == 4);
    a.device()[2] = 9;
    verdict([&] { expect_equal(a, a.host()); });

    CHECK(std::get<report::CellMap>(finding.pictures.at(0)).cells ==
          std::vector<std::vector<Cell>>{
              {Cell::right, Cell::right}, {Cell::right, Cell::right}, {Cell::wrong, Cell::right}});
    CHECK(std::get<report::Table>(finding.pictures.at(1)).rows.at(1).at(0) == "a (row 2, column 0)");
    CHECK(std::get<report::CellMap>(finding.pictures.at(0)).had_values);
}

TEST_CASE_FIXTURE(Fixture, "gaps and patterns in a column-major matrix speak of columns") {
    const auto right = distinct_values<float>(20);
    const auto from = [&](auto source) {
        const auto out = output<float>("out", ColumnMajor{5, 4});
        for (int i = 0; i < 20; ++i) {
            if (source(i) >= 0) out.device()[i] = source(i) < 20 ? right[source(i)] : 0;
        }
        return verdict([&] { expect_equal(out, right); });
    };
    CHECK_SAYS(from([](int i) { return i % 5 < 2 && i / 5 < 3 ? i : -1; }),
               "the first 2 of its 5 rows and the first 3 of its 4 columns");
    CHECK_SAYS(from([](int i) { return i + 5; }), "the column after it");
    CHECK_SAYS(from([](int i) { return i / 5 * 8 + i % 5; }),
               "columns were read 8 elements apart. A column has 5: check that each matrix");
}

TEST_CASE_FIXTURE(Fixture, "the padding of a leading dimension is counted in elements") {
    const auto written_at = [&](Extent extent, int index) {
        const auto c = output<int>("c", extent);
        c.device()[index] = 0;
        return verdict([] { settle(); });
    };
    CHECK(written_at(ColumnMajor{3, 2, 5}, 7) == "passed");
    CHECK_SAYS(written_at(ColumnMajor{3, 2, 5}, 8),
               "column 1 of c. A column has 3 elements, but the next one starts 5 elements after it");
    CHECK_SAYS(written_at(RowMajor{3, 2, 5}, 2), "row 0 of c. A row has 2 elements");
}

TEST_CASE_FIXTURE(Fixture, "a matrix that was left alone is called so, also if only a part should change") {
    const auto a = in_out("a", ColumnMajor{2, 2}, std::vector{1, 2, 3, 4});
    CHECK_SAYS(verdict([&] {
                   expect_equal(a, std::vector{1, 20, 3, 40}, {{"By chance.", a.host()}});
               }),
               "Nothing was changed");
}

TEST_CASE("a wrong result is blamed on the library routine that wrote it") {
    const std::vector<int> right{1, 2};
    const std::vector<int> got{7, 7};
    const Tolerance exact;
    const auto explained = [&](const char* written, std::vector<bool> unwritten) {
        const simulator::Activity activity{.steps = {{.kind = simulator::Step::Kind::kernel,
                                                      .what = "cublasSgemv",
                                                      .where = {"a.cu", 8},
                                                      .writes = {written}}}};
        return explain({"y", 2, got, right, exact, std::move(unwritten)}, {}, &activity);
    };
    CHECK(explained("y", {}).where.line == 8);
    CHECK(explained("x", {}).where.line == 0);
    CHECK_SAYS(explained("x", {true, true}).message, "cublasSgemv ran, but its result did not reach y.");
}
