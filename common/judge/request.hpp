// How answers are to be judged. The command line fills it in, and it goes down to the runs as it is.
#pragma once

#include <optional>
#include <string>

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "report/record/card_constants.hpp"
#include "report/record/trace.hpp"

namespace warpbook::judge {

enum class Device { automatic, simulator, gpu };

struct Request {
    Device device = Device::automatic;  // With `gpu`, an answer that did not run on one is not judged.
    // With `gpu`: a card that is too old for an answer, or has a watchdog, leaves the simulator's verdict.
    bool excuses_card = false;
    int cpu_seconds = 20;  // For each run in the simulator. A GPU run gets six times as long.
    std::string seed{};    // Empty for the environment's, or else the harness's own.
    // Makes the optimised build beside the first: a quicker pass for one answer, and work lost on a failure.
    bool compiles_ahead = usable_cores() > 1;
    // In an exercise with a slow starter, an answer that only breaks a rule is timed all the same.
    bool times_slow_answers = false;
    // Off only to see what a GPU makes of an answer that the simulator would stop. Its pass proves little.
    bool simulates = true;
    bool hidden_cases = false;  // Those in checks/CHAPTER/hidden/ count too.
    bool each_case = false;     // If the answer fails, each TEST_CASE is then judged by itself.
    int memory_mib = 0;         // The most that a run may use; 0 for no limit.
    // Without a GPU, a right answer gets its estimated time on this card, and with `profiles` its profile.
    std::optional<report::CardConstants> card{};
    bool profiles = false;
    bool diagrams = false;  // Gives the result its diagram and its source, for a page.
    report::StepChoice step_choice{};

    // The user's own inputs, for the checks that take them. The paths are absolute.
    fs::path matrix{};
    fs::path picture_pixels{};
    std::string picture_name{};

    fs::path output_folder{};  // For what a check saves, such as a picture.
};

}  // namespace warpbook::judge
