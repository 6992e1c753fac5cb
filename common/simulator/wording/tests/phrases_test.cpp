#include <doctest/doctest.h>

#include <algorithm>

#include "simulator/wording/buffer.hpp"

using namespace warpbook::simulator;
using namespace warpbook::simulator::wording;

TEST_CASE("a stream is named as the line that created it names it") {
    const auto name = [](std::string_view line, std::uint32_t ordinal = 0) {
        return created_name(line, "cudaStreamCreate", ordinal);
    };
    CHECK(name("CHECK(cudaStreamCreateWithFlags( &copy , cudaStreamNonBlocking));") == "copy");
    CHECK(name("for (int i = 0; i < 4; ++i) cudaStreamCreate(&slots[i].stream);", 2) == "slots[2].stream");
    CHECK(name("cudaStreamCreate(&streams[1]);") == "streams[1]");
    CHECK(name("for (auto& s : streams) cudaStreamCreate(&s);", 1) == "s #2");
    CHECK(name("cudaStreamCreate(&a); cudaStreamCreate(&b);").empty());
    CHECK(name("cudaStreamCreate(streams + i);").empty());
    CHECK(name("cudaStreamCreate(").empty());
}

TEST_CASE("bad accesses to pitched memory are put in terms of rows") {
    std::vector<machine::Mark> marks(3 * 512, machine::unwritten);
    const machine::Region rows{.bytes = marks.size(), .marks = marks.data(), .pitch = 512, .row_bytes = 200};
    const auto unwritten_at = [&](std::int64_t offset) {
        return doctest::String(
            explain_unwritten_in_rows(&rows, offset, 4).value_or(Explanation{"crash/none"}).text.c_str());
    };
    CHECK(unwritten_at(0) == "");
    CHECK(unwritten_at(712) == doctest::Contains("That is padding: row 1 holds 200 bytes"));
    const machine::Region narrow{.bytes = marks.size(), .marks = marks.data(), .pitch = 512, .row_bytes = 3};
    CHECK(explain_unwritten_in_rows(&narrow, 516, 4).value().text.ends_with("multiply it by sizeof."));
    std::fill_n(marks.begin(), 50, machine::defined);
    CHECK(unwritten_at(52) == doctest::Contains("Only the first 50 bytes of row 0"));
    std::fill_n(marks.begin(), 600, machine::defined);
    CHECK(unwritten_at(1024) == doctest::Contains("as if the rows lay end to end"));
    CHECK(doctest::String(explain_past_the_rows(&rows, 2048, 4).value().text.c_str()) ==
          doctest::Contains("takes row 1 to row 4"));
    CHECK_FALSE(explain_past_the_rows(nullptr, 2048, 4));
}
