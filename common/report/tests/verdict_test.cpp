#include "report/document/verdict.hpp"

#include <doctest/doctest.h>

#include <ostream>

#include "base/strings.hpp"
#include "base/unicode.hpp"
#include "report/document/drawing.hpp"
#include "report/document/timings.hpp"
#include "report/terminal/terminal.hpp"

using namespace warpbook;
using namespace warpbook::report;

namespace {

Result out_of_bounds() {
    const Position where{"chapters/03-bounds-checks/ragged_tail.cu", 6};
    return {.status = Status::failed,
            .exercise = "03-bounds-checks/ragged_tail",
            .file = where.file,
            .findings = {{.cause = report::Cause::other(Kind::out_of_bounds),
                          .title = "Out-of-bounds read",
                          .where = where,
                          .message = "Thread 1 of block 0 read a[1], but a has only 1 element.",
                          .input = "n = 1"}},
            .excerpts = {{where, "    sum[i] = a[i] + b[i];"}}};
}

std::string verdict(const Result& result, Terminal terminal = {}) {
    Document document(terminal.width);
    write_verdict(document, result, {.progress = "9 of 83 done", .task = "Add.", .why = "Because."});
    return text_of(document, terminal.colour);
}

template <class Content>
std::string drawn(const Content& picture, int width = 80) {
    Document document(width);
    draw(document, picture);
    return "\n" + text_of(document);
}

AccessPattern strided(AccessPattern::Unit unit, std::uint64_t stride) {
    AccessPattern pattern{unit, "in", 4};
    for (int lane = 0; lane < 32; ++lane) pattern.lanes.push_back({lane, lane * stride});
    return pattern;
}

Result timed() {
    using enum Timing::Role;
    return {.status = Status::passed,
            .exercise = "04-loops/add",
            .file = "solutions/04-loops/add_tuned.cu",
            .timings = {{yardstick, "copy", "n = 8", "H200", 2, 0.01, 8e9},
                        {kernel, "kernel", "n = 8", "H200", 2.5, 0.02, 9e9},
                        {cpu_reference, "CPU reference", "n = 8", "Xeon", 900, 0.05, 9e9}},
            .speed_target = 0.98};
}

}  // namespace

TEST_CASE("a verdict says where, who and what") {
    CHECK(verdict(out_of_bounds()) ==
          R"(✗ 03-bounds-checks/ragged_tail                                      9 of 83 done

  Out-of-bounds read, with n = 1
  chapters/03-bounds-checks/ragged_tail.cu:6

    6 |     sum[i] = a[i] + b[i];

  Thread 1 of block 0 read a[1], but a has only 1 element.

)");
}

TEST_CASE("related lines come in the order of the source, each with its label") {
    Result result = out_of_bounds();
    result.findings[0].related = {{{"tile.cuh", 12}, "made here"}, {{result.file, 2}, "freed here"}};
    result.excerpts.push_back({{result.file, 2}, "cudaFree(a);"});
    result.excerpts.push_back({{"tile.cuh", 12}, "  make(a);"});
    CHECK(contains(verdict(result), R"(
     2 | cudaFree(a);
         ^ freed here
     6 |     sum[i] = a[i] + b[i];
             ^ here

    tile.cuh:12
    12 |   make(a);
           ^ made here
)"));
}

TEST_CASE("nothing that a user wrote can steer the terminal") {
    const std::string hostile =
        "\x1b[2J\a\r\xC2\x9B\x9B\xE2\x80\xAE";  // NOLINT(misc-misleading-bidirectional)
    Result result = out_of_bounds();
    Finding& finding = result.findings[0];
    finding.title = finding.message = finding.input = finding.where.file = hostile;
    finding.related = {{finding.where, hostile}};
    finding.pictures = {Table{{{hostile}}}};
    result.excerpts = {{finding.where, hostile}};
    result.remarks = {{finding.where, hostile}};
    result.output = {hostile, 1};
    const std::string text = verdict(result);
    CHECK(is_utf8(text));
    CHECK(text.find_first_of("\x1b\a\r\x9B\xAE") == nowhere);
    CHECK(contains(text, "<U+001B>[2J"));
}

TEST_CASE("colour comes only when asked for") {
    CHECK(contains(verdict(out_of_bounds(), {.colour = true}), "\x1b[1;31m✗"));
}

TEST_CASE("text wraps to the terminal, and a command stays in one piece") {
    Document document(24);
    document.paragraph("Edit the file and run `make hint`.\n    kept   as is\n功能功能功能功能功能 ab");
    CHECK(text_of(document) ==
          "  Edit the file and run\n  `make hint`.\n      kept   as is\n  功能功能功能功能功能\n  ab\n");
}

TEST_CASE("long output is cut") {
    Result result = out_of_bounds();
    for (int line = 0; line < 100; ++line) result.output.text += "line " + std::to_string(line) + "\n";
    CHECK(contains(verdict(result), "│ line 5\n    ⋮ 88 more lines\n    │ line 94\n"));
    result.output.total_bytes = 5'000'000;
    CHECK(contains(verdict(result), "│ line 5\n    ⋮ 5,000,000 bytes in all\n"));
}

TEST_CASE("a strided access shows a sector for each lane") {
    CHECK(drawn(strided(AccessPattern::Unit::sector, 256)) == R"(
  One warp's access to in. Memory moves in whole sectors of 32 bytes; a number
  is the lane that used those 4 bytes, a dot is waste.
    sector   0 [  0  ·  ·  ·  ·  ·  ·  · ]
    sector   8 [  1  ·  ·  ·  ·  ·  ·  · ]
    sector  16 [  2  ·  ·  ·  ·  ·  ·  · ]
    sector  24 [  3  ·  ·  ·  ·  ·  ·  · ]
    sector  32 [  4  ·  ·  ·  ·  ·  ·  · ]
                 ⋮ 26 more sectors
    sector 248 [ 31  ·  ·  ·  ·  ·  ·  · ]
  32 sectors moved for 128 bytes, where 4 would do. Neighbouring lanes are 256
  bytes apart.
)");
    CHECK(contains(drawn(strided(AccessPattern::Unit::sector, 4)), "sector 1 [  8  9 10 11 12 13 14 15 ]"));
    CHECK(contains(drawn(strided(AccessPattern::Unit::sector, 0)), "]  lanes 0-31"));
}

TEST_CASE("a bank conflict shows as a tower") {
    CHECK(drawn(strided(AccessPattern::Unit::bank, 64)) == R"(
  One warp's access to in. Each of the 32 banks serves one word (■) a pass.
    pass 16  ■                               ■
             ⋮                               ⋮
    pass  4  ■                               ■
    pass  3  ■                               ■
    pass  2  ■                               ■
    pass  1  ■ · · · · · · · · · · · · · · · ■ · · · · · · · · · · · · · · ·
    bank     0       4       8       12      16      20      24      28
  In bank 0, lanes 0, 2, 4, … 30 want different words: 16 passes, where 1 would
  do. Neighbouring lanes are 64 bytes apart.
)");
    // Padding spreads the lanes, and lanes that want the same word share a pass.
    CHECK_FALSE(contains(drawn(strided(AccessPattern::Unit::bank, 132)), "pass  2"));
    CHECK_FALSE(contains(drawn(strided(AccessPattern::Unit::bank, 0)), "pass  2"));
}

TEST_CASE("a mistake points to its section of the page, and an untouched starter does not") {
    const auto with_page = [](const Result& result) {
        Document document;
        write_verdict(document, result, {.mistakes_page = "docs/mistakes.md"});
        return text_of(document);
    };
    Result result = out_of_bounds();
    CHECK(with_page(result).ends_with("1 element.\n\n  More: docs/mistakes.md#out-of-bounds\n\n"));
    result.status = Status::not_started;
    CHECK_FALSE(contains(with_page(result), "More:"));
}

TEST_CASE("a map of cells marks the wrong ones, also where it must shrink") {
    using Cell = CellMap::Cell;
    CHECK(contains(drawn(CellMap{"y", 1, 1, 1, 1, {{Cell::unwritten}}, true}), "? unchanged"));
    CHECK(drawn(CellMap{
              "out",
              4,
              3,
              2,
              1,
              {{Cell::right, Cell::wrong, Cell::right}, {Cell::right, Cell::right, Cell::unwritten}}}) == R"(
  out, 4 rows of 3 columns; each mark stands for 2 × 1:
    row 0  · X ·
    row 2  · · ?
    · right   X wrong   ? never written
)");
    CellMap wide{"sum", 1, 64, 1, 1, {std::vector(64, Cell::right)}};
    wide.cells[0][63] = Cell::wrong;
    CHECK(contains(drawn(wide, 40), "\n    " + repeated("·", 21) + "X\n"));
}

TEST_CASE("the share compares speeds, not times, when the amounts of work differ") {
    const Result result = timed();
    CHECK(share_of(result.timings[1], result.timings).value_or(0) == doctest::Approx(0.9));
    CHECK(contains(verdict(result), R"(
  Because.

    n = 8             time  spread       speed  share
    CPU reference   900 ms      5%   10.0 GB/s
    kernel         2.50 ms      2%  3,600 GB/s    90%
    copy           2.00 ms      1%  4,000 GB/s   100%
    GPU: H200. CPU: Xeon.)"));
}

TEST_CASE("the summary sets each share beside its target") {
    Document document;
    write_timing_summary(document, {timed()});
    CHECK(contains(text_of(document), "04/add_tuned  900 ms  2.50 ms  3,600 GB/s    90%     98%  missed\n"));
}

TEST_CASE("a plain solution is not held to the target of its tuned one") {
    Result plain = timed();
    plain.file = "add.cu";
    Document document;
    write_timing_summary(document, {plain, timed()});
    CHECK(contains(text_of(document), "3,600 GB/s    90%\n"));
    CHECK(contains(text_of(document), "90%     98%  missed\n"));
}

TEST_CASE("without a GPU there is the CPU's time and the counters, and no kernel time") {
    Result result = timed();
    result.timings = {result.timings.back()};
    result.counters = {{"sectors per request", 4.25}};
    const std::string text = verdict(result);
    CHECK(contains(text, "900 ms"));
    CHECK(contains(text, "Kernels are timed only on a GPU."));
    CHECK(contains(text, "4.25"));
    CHECK_FALSE(contains(text, "share"));

    // They would only crowd a mistake off the screen.
    result.findings = out_of_bounds().findings;
    CHECK_FALSE(contains(verdict(result), "4.25"));
}
