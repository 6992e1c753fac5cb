// A run's diagram, from the channel to the page.
#include "report/html/run_page.hpp"

#include <doctest/doctest.h>

#include <ostream>

#include "base/strings.hpp"

using namespace warpbook;
using namespace warpbook::report;

namespace {

// Two blocks of two threads write the first four elements of five.
Diagram small_diagram(const std::string& name) {
    const TouchMap map{.buffer = name,
                       .verb = Verb::write,
                       .lines = {{"a.cu", 1}},
                       .element_bytes = 4,
                       .elements = 5,
                       .touched = 4,
                       .columns = 5,
                       .cells = {{0}, {1}, {2}, {3}, {}}};
    const LaunchDiagram launch{.kernel = name,
                               .where = {"a.cu", 2},
                               .number = 1,
                               .grid = {2, 1, 1},
                               .block = {2, 1, 1},
                               .maps = {map}};
    const LineCost cost{.where = {"a.cu", 1},
                        .requests = 1,
                        .transactions = 2,
                        .ideal_transactions = 1,
                        .worst = {.buffer = name, .bytes_per_lane = 4, .lanes = {{0, 0}, {1, 64}}}};
    return {.threads = {name, 1, {launch}}, .costs = {.input = name, .lines = {cost}}};
}

// Two threads set a variable, and the second then reads a cell that races.
Stepping small_stepping(const std::string& name) {
    const Trace::Access read{.track = 3, .lanes = 2, .cells = {1}};
    Trace trace{.kernel = name,
                .launch = 1,
                .grid = {1, 1, 1},
                .block = {2, 1, 1},
                .tracks = {{},
                           {},
                           {Trace::Track::Kind::variable, name},
                           {Trace::Track::Kind::shared_array, name, "", 2, {2}, {""}}},
                .places = {{{"a.cu", 1}, {2}}},
                .steps = {{.number = 1, .lanes = 3, .changes = {{2, 0, 2, "5\t6"}}, .accesses = {read}}},
                .finding = "Race",
                .culprits = {{0, 1, 1, read}},
                .moment = 1};
    return {name, {std::make_shared<const Trace>(std::move(trace))}, {{{"a.cu", 1}, name}}};
}

Result small_result(const std::string& name) {
    return {.status = Status::passed,
            .exercise = "01/add",
            .file = "a.cu",
            .diagram = small_diagram(name),
            .source = name + "\nlaunch();\n"};
}

}  // namespace

TEST_CASE("cells are packed as runs, and damaged ones are refused") {
    const std::vector<Touch> cells{{0}, {1}, {2}, {7, true}, {}, {}};
    CHECK(packed(cells) == "2 2 3 17 -17 2 0 0 1 ");
    CHECK(unpacked(packed(cells)) == cells);
    for (const char* damaged : {"2 2", "2 2 x ", "2 -4 2 ", "2 0 99999999 "}) CHECK_FALSE(unpacked(damaged));
}

TEST_CASE("a diagram crosses the channel, unless a count in it is past belief") {
    const std::string line = encode(small_diagram("out"));
    CHECK(encode(decode(line).value_or(Message{})) == line);
    for (const char* offset : {"-1", "1e300", "18446744073709551615", "0.5"})
        CHECK_FALSE(decode(replaced(line, "\"offset\":64", std::string("\"offset\":") + offset)));
    CHECK_FALSE(decode(replaced(line, "\"columns\":5", "\"columns\":0")));
}

TEST_CASE("a trace crosses the channel, unless it refers to what it lacks") {
    const std::string line = encode(Diagram{.stepping = small_stepping("x")});
    CHECK(encode(decode(line).value_or(Message{})) == line);
    for (const auto& [sound, damaged] : {std::pair{"[2,0,2,", "[4,0,2,"},
                                         {"[2,0,2,", "[2,0,99999,"},
                                         {"\"variables\":[2]", "\"variables\":[9]"},
                                         {"\"thread\":1", "\"thread\":2"},
                                         {"false,2,1,[1]", "false,3,1,[1]"}})
        CHECK_FALSE(decode(replaced(line, sound, damaged)));
}

TEST_CASE("a diagram from before there were traces can still be read") {
    std::string line = encode(small_diagram("out"));
    for (const std::string key : {"stepping", "partial", "costs_partial", "card", "estimated_ms"}) {
        const std::size_t at = line.find('"' + key + '"');
        REQUIRE(at != std::string::npos);
        line.insert(at + 1, "no-");
    }
    CHECK(decode(line));
}

TEST_CASE("the stepper blames only what the verdict does, and its data cannot end its element") {
    Result result = small_result("out");
    result.diagram = Diagram{.stepping = small_stepping("</script><img src=x>")};
    CHECK(contains(run_page({{result}}), "\"moment\":0"));
    result.findings = {{.title = "Race"}};
    const std::string page = run_page({{result}});
    CHECK(contains(page, "\"moment\":1"));
    CHECK_FALSE(contains(page, "<img"));
}

TEST_CASE("the page says in words what it draws") {
    const Result result = small_result("out");
    const std::string page = run_page({{result}});
    CHECK(is_run_page(page));
    CHECK(contains(page, "with 2 blocks of 2 threads"));
    CHECK(contains(page, "5 elements. 4 elements were written, each by one thread."));
    CHECK(contains(page, "2 sectors a request, where 1 would do"));
    CHECK(contains(page, "no kernel of yours used shared memory"));
}

TEST_CASE("names and code on the page stay text") {
    const Result result = small_result("'><img src=x>");
    const std::string page = run_page({{result}});
    CHECK(contains(page, "&lt;img src=x&gt;"));
    CHECK_FALSE(contains(page, "<img"));
    CHECK_FALSE(contains(page, "'>&lt;img"));
}
