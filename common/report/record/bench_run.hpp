// All that one `warpbook bench` measured, and its JSON.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/record/card.hpp"
#include "report/record/result.hpp"

namespace warpbook::report {

// One timed answer to an exercise.
struct Version {
    std::string name{};  // "transpose", "transpose_tuned" or "transpose_starter"
    Result result{};
    std::optional<Resource> declared{};  // What the chapter's list says that it is held against.

    const Timing* headline() const { return headline_of(result.timings); }
    const Timing* yardstick() const;
    std::optional<double> share() const;
    std::optional<bool> meets_target() const;  // Nothing without a target.
};

// The steps to an exercise's best version, and last that one, which alone has the target.
using Versions = std::vector<Version>;

struct BenchRun {
    std::string command{};
    Card card{};
    std::vector<Versions> exercises{};
    bool finished = true;  // Otherwise more exercises were to come.
};

// A ceiling is the best that the run saw, and a card's clocks vary. So a yardstick that beat one takes its
// place, unless it is above the hardware's limit. An answer never does.
void raise_ceilings(BenchRun& run);

// A sentence for each figure that is above the hardware's limit.
std::vector<std::string> impossible_figures(const Version& version, const Card& card);
std::vector<std::string> impossible_ceilings(const Card& card);

std::string bench_json(const BenchRun& run);

// The card, and each version's status, target and timings. Nothing if the text is not from `bench_json`.
std::optional<BenchRun> read_bench_json(std::string_view text);

}  // namespace warpbook::report
