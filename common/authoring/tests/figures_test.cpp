// The generator of the book's figures, on a made-up run.
#include <doctest/doctest.h>

#include "authoring/figures/blocks.hpp"
#include "authoring/figures/fields.hpp"
#include "authoring/figures/pages.hpp"
#include "authoring/figures/plots.hpp"
#include "base/errors.hpp"
#include "base/strings.hpp"

namespace warpbook::figures {
namespace {

using report::Resource;
using report::Timing;
using report::Version;
using enum Timing::Role;

Version product(const std::string& name, double milliseconds) {
    const auto row = [](Timing::Role role, const char* label, double time) {
        return Timing{role, label, "n = 1,000", "", time, 0.01, 1e7, 2e9};
    };
    return {name,
            {.status = report::Status::passed,
             .exercise = "12-product/tiles",
             .file = "/elsewhere/solutions/12-product/" + name + ".cu",
             .timings = {row(cpu_reference, "CPU reference", 500), row(kernel, "kernel", milliseconds),
                         row(yardstick, "cuBLAS", 0.25)}}};
}

// The GPU is ahead at the second size by chance, and from the fourth for good.
Version sweep() {
    Version version{
        "stay_on_device",
        {.status = report::Status::passed, .exercise = "14-limits/stay_on_device", .file = "a.cu"}};
    for (const auto& [size, gpu] : {std::pair{"n = 1", 3.0},
                                    {"n = 10", 0.5},
                                    {"n = 100", 2.0},
                                    {"n = 1,000", 0.4},
                                    {"n = 10,000", 0.2}}) {
        version.result.timings.push_back({cpu_reference, "CPU", size, "", 1});
        version.result.timings.push_back({kernel, "GPU", size, "", gpu});
    }
    return version;
}

report::BenchRun test_run() {
    report::BenchRun run{"warpbook bench --solution --steps", {"Test GPU", "1.2", "13.0"}};
    for (const auto& [resource, rate] :
         {std::pair{Resource::memory, 1e12}, {Resource::fp32, 1e13}, {Resource::tensor, 1e14}})
        run.card.ceilings[resource] = rate;
    run.exercises = {{product("tiles_starter", 33), product("tiles", 1), product("tiles_tuned", 0.3125)},
                     {sweep()}};
    return run;
}

book::Book test_book(const fs::path& root = {}) {
    return {root,
            {{.root = root, .chapter = "12-product", .name = "tiles", .opens_chapter = true, .speed = 0.9},
             {.root = root, .chapter = "12-product", .name = "later", .speed = 0.5},
             {.root = root, .chapter = "14-limits", .name = "stay_on_device", .opens_chapter = true}}};
}

std::string field(std::string_view text) {
    return field_text(text, {test_book(), test_run()}, "12-product");
}

std::string block(const std::string& pattern, const std::string& text) {
    return "Before.\n\n<!-- measured\n" + pattern + "\n-->\n" + text +
           "\n<!-- /measured -->\n\nAfter {this}.\n";
}

FilledPage filled(const std::string& page) {
    return fill_blocks(page, {test_book(), test_run()}, "12-product");
}

TEST_CASE("a field gives one figure with its unit") {
    for (const auto& [text, expected] :
         std::vector<std::pair<std::string, std::string>>{{"tiles time", "1.00 ms"},
                                                          {"tiles_tuned speed", "6.40 TFLOP/s"},
                                                          {"tiles_tuned share", "80%"},
                                                          {"tiles_tuned ceiling", "64%"},
                                                          {"tiles cpu time", "500 ms"},
                                                          {"tiles yardstick speed", "8.00 TFLOP/s"},
                                                          {R"(tiles "cuBLAS" size)", "n = 1,000"},
                                                          {R"(stay_on_device @"n = 10" time)", "0.500 ms"},
                                                          {R"(stay_on_device @"n = 1,000" time)", "0.400 ms"},
                                                          {"tiles time / tiles_tuned time", "3.2"},
                                                          {"tiles_starter time / tiles_tuned time", "110"},
                                                          {"tiles_tuned time / tiles time", "0.31"},
                                                          {"card memory", "1,000 GB/s"},
                                                          {"card fp32 / card memory", "10"},
                                                          {"break_even stay_on_device", "n = 1,000"},
                                                          {"targets_met", "0 of 2"}}) {
        CHECK(field(text) == expected);
    }
}

TEST_CASE("tables show a missed target as missed, and an unmeasured one as that") {
    CHECK(field("table") ==
          "| solution | size | one CPU core | GPU | speed | compared with | share of its speed | target |\n"
          "|---|---|---|---|---|---|---|---|\n"
          "| `tiles` | 1,000 | 500 ms | 1.00 ms | 2.00 TFLOP/s | cuBLAS | 25% | |\n"
          "| `tiles_tuned` | 1,000 | 500 ms | 0.312 ms | 6.40 TFLOP/s | cuBLAS | 80% | 90%, **missed** |");
    CHECK(field("table tiles") == field("table"));
    CHECK(contains(field("targets"), "| 80% | 90% | **missed** |"));
    CHECK(contains(field("targets"), "| 50% | **not measured** |"));
    CHECK(contains(field("sweep stay_on_device"), "| 100 | 1.00 ms | 2.00 ms |"));
}

TEST_CASE("a block is filled from its template, and nothing else is touched") {
    const std::string pattern = "- It took\n  {tiles time}, in `f() {}`.\n- And so on.";
    const std::string page = block(pattern, "- It took 1.00 ms, in `f() {}`.\n- And so on.");
    CHECK(filled(block(pattern, "It took 9 ms.")).text == page);
    CHECK(filled(page).text == page);
    const std::string example = "```\n" + block(pattern, "") + "```\n";
    CHECK(filled(example).text == example);

    const std::string words = repeated("word ", 22) + "and then";
    CHECK(filled(block("- " + words + " {tiles time}", "")).text ==
          block("- " + words + " {tiles time}", "- " + repeated("word ", 22) + "and\n  then 1.00 ms"));
}

TEST_CASE("a block with a figure that was not measured says so, and shows no other") {
    for (const std::string pattern :
         {"{tiles time} {later time}", "{card link}", R"({tiles "CUB" time})", "{table later}"}) {
        const FilledPage page = filled(block(pattern, "It took 9 ms."));
        CHECK(page.text == block(pattern, "*Not yet measured on a GPU.*"));
        CHECK(page.missing.size() == 1);
    }
}

TEST_CASE("a damaged block or a misspelt field is refused, with its line") {
    CHECK_THROWS_WITH_AS(filled(block("{later time} {tiles tiem}", "")), "3: {tiles tiem} is no field.",
                         Error);
    CHECK_THROWS_AS(filled(block("{tiles time", "")), Error);
    CHECK_THROWS_AS(filled(block("{tiles size / tiles time}", "")), Error);
    CHECK_THROWS_AS(filled("<!-- measured -->\n"), Error);
    // Without its end, the first block would swallow the lesson up to the second one's.
    CHECK_THROWS_AS(filled("<!-- measured\n{table}\n-->\n" + block("{table}", "")), Error);
}

TEST_CASE("runs are merged only if they are true and from one machine") {
    report::BenchRun all;
    merge(all, test_run());
    CHECK(all.exercises[0][1].result.file == "solutions/12-product/tiles.cu");

    report::BenchRun later = test_run();
    later.command = "warpbook bench 12 --solution";
    later.exercises = {{product("tiles", 2)}};
    merge(all, later);
    const Measurements data(test_book(), all);
    CHECK(field_text("tiles time", data, "") == "2.00 ms");
    CHECK(field_text("command", data, "") ==
          "`warpbook bench --solution --steps` and `warpbook bench 12 --solution`");
    CHECK_THROWS_AS(data.version("tiles_tuned"), NotMeasured);
    CHECK_NOTHROW(data.version("stay_on_device"));

    SUBCASE("a solution that failed loses its figures") {
        later.exercises[0][0].result.status = report::Status::failed;
        merge(all, later);
        CHECK(all.exercises.size() == 1);
    }
    SUBCASE("another card") {
        later.card.name = "Other GPU";
        CHECK_THROWS_AS(merge(all, later), Error);
    }
    SUBCASE("a learner's answers") {
        later.command = "warpbook bench";
        CHECK_THROWS_AS(merge(all, later), Error);
    }
    SUBCASE("a figure above the limit") {
        later.card.limits[Resource::fp32] = 1e13;
        later.exercises = {{product("tiles", 0.1)}};
        CHECK_THROWS_AS(merge(all, later), Error);
    }
}

TEST_CASE("the plots show the run's figures, or say that there are none") {
    const std::vector<Plot> plots = draw_plots({test_book(), test_run()});
    CHECK(contains(plots[0].svg, ">6.40 TFLOP/s, 80%<"));
    CHECK(contains(plots[1].svg, ">FP32: 10.0 TFLOP/s<"));
    CHECK(contains(plots[2].svg, ">the GPU wins from n = 1,000<"));
    for (const Plot& plot : draw_plots({test_book(), {}})) CHECK(contains(plot.svg, not_yet_measured));
}

TEST_CASE("drift is found in a lesson and in a plot, whichever side has changed") {
    const ScratchFolder root;
    const book::Book book = test_book(root.path());
    const fs::path lesson = book.exercises[0].lesson();
    write_file(lesson, block("{tiles time}", ""));
    write_file(root.path() / "docs/other.md", "No figures, and no last line end");
    report::BenchRun run = test_run();
    const auto stale = [&] { return make_pages({book, run}).stale; };
    for (const auto& [path, text] : stale()) write_file(path, replaced(text, "\n", "\r\n"));
    CHECK(stale().empty());

    SUBCASE("a figure edited by hand") {
        write_file(lesson, block("{tiles time}", "0.90 ms"));
        CHECK(stale().size() == 1);
    }
    SUBCASE("a new run") {
        run.exercises[0][1] = product("tiles", 2);
        CHECK(stale().size() == 3);  // The lesson, the ladder and the roofline.
    }
}

}  // namespace
}  // namespace warpbook::figures
