// Ceilings, limits and targets, in `bench`'s text and JSON. The card and its figures are made up.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "base/strings.hpp"
#include "report/document/bench_table.hpp"
#include "report/record/quantities.hpp"
#include "report/terminal/terminal.hpp"

namespace warpbook::report {
namespace {

using enum Resource;

Card test_card() {
    Card card{"Test GPU", "1.2.3", "13.0"};
    for (const auto& [resource, rate] :
         {std::pair{memory, 1e12}, {fp32, 1e13}, {tensor, 1e14}, {link, 1e10}}) {
        card.ceilings[resource] = rate;
        if (resource != link) card.limits[resource] = 1.25 * rate;
    }
    return card;
}

Timing in_one_ms(double bytes, double flops) {
    return {.label = "kernel", .workload = "n = 8", .median_ms = 1, .bytes = bytes, .flops = flops};
}

// Moves a gigabyte, beside a copy that takes 1 ms.
Version mover(const std::string& name, double milliseconds, std::optional<double> target) {
    Timing answer = in_one_ms(1e9, 0);
    answer.median_ms = milliseconds;
    answer.spread = 0.02;
    Timing copy = in_one_ms(1e9, 0);
    copy.role = Timing::Role::yardstick;
    copy.label = "cudaMemcpy on the device";
    return {name,
            {.status = Status::passed,
             .exercise = "04-loops/move",
             .timings = {answer, copy},
             .speed_target = target}};
}

BenchRun run_of(const Versions& versions) {
    return {"warpbook bench", test_card(), {versions}};
}

// With single spaces, so that a table's row can be looked for.
std::string bench_text(const BenchRun& run) {
    Document document(200);
    write_bench(document, run);
    std::string text = text_of(document);
    while (contains(text, "  ")) text = replaced(text, "  ", " ");
    return text;
}

TEST_CASE("work is held against the ceiling that binds it") {
    const Rates ceilings = test_card().ceilings;
    const auto is = [&](const Timing& timing, std::optional<Resource> declared, Resource resource,
                        double share) {
        const std::optional<Load> load = heaviest_load(timing, declared, ceilings);
        return load && load->resource == resource && load->share == doctest::Approx(share);
    };
    CHECK(is(in_one_ms(8e8, 1e9), {}, memory, 0.8));
    CHECK(is(in_one_ms(1e8, 7e9), {}, fp32, 0.7));
    CHECK(is(in_one_ms(1e8, 5e10), tensor, tensor, 0.5));
    CHECK(is(in_one_ms(9e8, 5e10), tensor, memory, 0.9));
    CHECK(is(in_one_ms(9e6, 0), link, link, 0.9));
    CHECK_FALSE(heaviest_load(in_one_ms(0, 0), {}, ceilings));
    CHECK_FALSE(heaviest_load(in_one_ms(1e9, 0), {}, Rates{}));
    CHECK(speed_text(in_one_ms(8e8, 1e9), {}, test_card()) == "800 GB/s");
    CHECK(speed_text(in_one_ms(1e8, 7e9), {}, test_card()) == "7.00 TFLOP/s");
}

TEST_CASE("only a figure above the hardware's limit is flagged") {
    const Card card = test_card();
    CHECK_FALSE(limit_exceeded(in_one_ms(1.2e9, 0), {}, card));
    CHECK(limit_exceeded(in_one_ms(1.3e9, 0), {}, card) == memory);
    CHECK(limit_exceeded(in_one_ms(1e8, 5e10), {}, card) == fp32);
    CHECK_FALSE(limit_exceeded(in_one_ms(1e8, 5e10), tensor, card));

    BenchRun run = run_of({mover("move", 0.5, {})});
    const std::string sentence =
        R"(In move, "kernel" with n = 8 comes to 2,000 GB/s, above the card's memory limit of 1,250 GB/s.)";
    CHECK(contains(bench_text(run), "! " + sentence));
    CHECK(nlohmann::json::parse(bench_json(run))["results"][0]["above_limit"] == nlohmann::json{sentence});

    run = run_of({mover("move", 1, {})});
    CHECK_FALSE(contains(bench_text(run), "!"));
    run.card.ceilings[fp32] = 2e13;
    CHECK(contains(bench_text(run), "! A measured ceiling comes to 20.0 TFLOP/s"));
    CHECK(nlohmann::json::parse(bench_json(run))["above_limit"].size() == 1);
}

TEST_CASE("a yardstick that beats a ceiling raises it, if it can be believed") {
    const auto ceiling_after = [](double answer_ms, double copy_ms) {
        BenchRun run = run_of({mover("move", answer_ms, {})});
        run.exercises[0][0].result.timings[1].median_ms = copy_ms;
        raise_ceilings(run);
        return run.card.ceilings[memory];
    };
    CHECK(ceiling_after(1, 0.9) == doctest::Approx(1e12 / 0.9));
    CHECK(ceiling_after(0.9, 2) == 1e12);
    CHECK(ceiling_after(1, 0.5) == 1e12);
}

TEST_CASE("bench shows each answer above its yardstick, and a near miss as a miss") {
    const std::string text = bench_text(run_of({mover("move", 2, {}), mover("move_tuned", 1.021, 0.98)}));
    INFO(text);
    CHECK(contains(text, "Test GPU, driver 1.2.3, CUDA 13.0"));
    CHECK(contains(text, "04/move 2.00 ms 2% 500 GB/s 50% 50% memory\n"));
    CHECK(contains(text, "a device copy 1.00 ms 0% 1,000 GB/s 100% memory\n"));
    CHECK(contains(text, "04/move_tuned 97.9% 98% missed"));
    CHECK(contains(bench_text(run_of({mover("move", 1, 0.98)})), "04/move 100% 98% met"));
}

TEST_CASE("bench's JSON has one result for each exercise, and can be read back") {
    const BenchRun run = run_of({mover("move", 2, {}), mover("move_tuned", 1.25, 0.75)});
    const auto record = nlohmann::json::parse(bench_json(run));
    REQUIRE(record["results"].size() == 1);
    const nlohmann::json& result = record["results"][0];
    CHECK(result["exercise"] == "04-loops/move");
    CHECK(result["share"].get<double>() == doctest::Approx(0.8));
    CHECK(result["met"] == true);
    CHECK(result["ceiling"]["resource"] == "memory");
    CHECK(result["steps"][0]["share"] == 0.5);
    CHECK(record["card"] == "Test GPU");
    CHECK(bench_json(read_bench_json(bench_json(run)).value()) == bench_json(run));
    CHECK_FALSE(read_bench_json(check_json({})));
    CHECK_FALSE(read_bench_json("{"));
}

TEST_CASE("a wrong answer meets no target, however fast") {
    Version version = mover("move", 1, 0.5);
    version.result.status = Status::failed;
    CHECK(version.meets_target() == false);
}

}  // namespace
}  // namespace warpbook::report
