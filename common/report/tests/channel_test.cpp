#include "report/record/channel.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <ostream>

#include "base/strings.hpp"
#include "report/record/result.hpp"

using namespace warpbook;
using namespace warpbook::report;

namespace {

template <class Content>
Content round_trip(const Content& content) {
    const std::string line = encode(content);
    CHECK(line.find('\n') == std::string::npos);
    const Message message = decode(line).value_or(Message{});
    CHECK(encode(message) == line);
    return std::get<Content>(message);
}

}  // namespace

TEST_CASE("every kind has its public name") {
    CHECK(name_of(Kind::out_of_bounds) == "out-of-bounds");
    CHECK(name_of(Kind::assertion) == "assert");
    for (int index = 0; index <= static_cast<int>(Kind::rule); ++index) {
        CHECK(kind_named(name_of(static_cast<Kind>(index))) == static_cast<Kind>(index));
    }
    CHECK_FALSE(kind_named("out_of_bounds"));
}

TEST_CASE("a finding crosses the channel with its lines and pictures") {
    using Cell = CellMap::Cell;
    const Finding got = round_trip(
        Finding{.cause = report::Cause::other(Kind::race),
                .title = "Race",
                .where = {"a b.cu", 7},
                .message = "First.\nSecond.",
                .related = {{{"c.cuh", 3}, "written here"}},
                .input = "n = 1",
                .pictures = {CellMap{"sum", 1, 3, 1, 1, {{Cell::right, Cell::wrong, Cell::unwritten}}},
                             Table{{{"index", "got"}, {"0", "1"}}},
                             AccessPattern{AccessPattern::Unit::bank, "tile", 4, {{31, 1ULL << 40}}}}});
    CHECK(got.kind() == Kind::race);
    CHECK(got.where == Position{"a b.cu", 7});
    CHECK(got.message == "First.\nSecond.");
    CHECK(got.related.at(0).label == "written here");
    CHECK(std::get<CellMap>(got.pictures.at(0)).cells.at(0).at(2) == Cell::unwritten);
    CHECK(std::get<Table>(got.pictures.at(1)).rows.at(1).at(1) == "1");
    CHECK(std::get<AccessPattern>(got.pictures.at(2)).lanes.at(0).offset == 1ULL << 40);
}

TEST_CASE("the other messages cross it too") {
    CHECK(round_trip(Remark{{"a.cu", 2}, "Saved."}).text == "Saved.");
    CHECK(round_trip(NotJudged{{}, "No textures."}).reason == "No textures.");
    CHECK(round_trip(CaseStarted{"n = 33"}).input == "n = 33");
    CHECK(round_trip(Timing{.role = Timing::Role::yardstick, .median_ms = 0.25}).median_ms == 0.25);
    CHECK(round_trip(Counter{"sectors", 4}).value == 4);
    CHECK(round_trip(Finished{3}).cases_run == 3);
}

TEST_CASE("bytes that are not UTF-8, and numbers that JSON lacks, do not lose the message") {
    CHECK(round_trip(Remark{.text = "a\xFF!"}).text == "a\uFFFD!");
    CHECK(decode(encode(Counter{"ratio", std::nan("")})).has_value());
}

TEST_CASE("anything else is no message") {
    for (const char* line :
         {"", "PASS", "[]", R"({"type":"finished"})", R"({"type":"finished","cases_run":"1"})",
          R"({"type":"other"})", R"({"type":"finding","kind":"race")"}) {
        CHECK_FALSE(decode(line));
    }
}

TEST_CASE("the JSON reports have the promised fields") {
    const Finding finding{
        .cause = report::Cause::other(Kind::use_after_free), .where = {"a.cu", 4}, .message = "Freed."};
    const std::string check =
        check_json({{.status = Status::not_started, .exercise = "01-a/b", .findings = {finding}}});
    for (const char* field :
         {R"("schema": 1)", R"("results": [)", R"("exercise": "01-a/b")", R"("status": "not-started")",
          R"("kind": "use-after-free")", R"("file": "a.cu")", R"("line": 4)", R"("message": "Freed.")"}) {
        CHECK_MESSAGE(contains(check, field), field);
    }
    const std::string run = run_json({.status = Status::failed, .exit_code = 3});
    CHECK(contains(run, R"("exit_code": 3)"));
    CHECK(contains(run, R"("findings": [])"));
}
