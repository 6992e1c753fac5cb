// Judges an answer to an exercise: detect, count, and measure if there is a GPU.
#pragma once

#include <functional>
#include <future>
#include <string>

#include "judge/checks.hpp"
#include "judge/timing_barrier.hpp"
#include "report/record/result.hpp"
#include "toolchain/gpu.hpp"
#include "toolchain/toolchain.hpp"

namespace warpbook::judge {

enum class Device { automatic, simulator, gpu };

struct JudgeOptions {
    Device device = Device::automatic;  // With `gpu`, an answer that did not run on one is not judged.
    // With `gpu`: a card that is too old for an answer, or has a watchdog, leaves the simulator's verdict.
    bool excuses_card = false;
    int cpu_seconds = 20;  // For each run in the simulator. A GPU run gets six times as long.
    std::string seed{};    // Empty for the environment's, or else the harness's own.
    // Makes the optimised build beside the first: a quicker pass for one answer, and work lost on a failure.
    bool compiles_ahead = true;
    // In an exercise with a slow starter, an answer that only breaks a rule is timed all the same.
    bool times_slow_answers = false;
    // Off only to see what a GPU makes of an answer that the simulator would stop. Its pass proves little.
    bool simulates = true;
    bool diagrams = false;  // Gives the result its diagram and its source, for a page.
};

struct Answer {
    const book::Exercise& exercise;
    fs::path file{};
    std::string name{};        // Of the file, for the verdict.
    fs::path output_folder{};  // For what the check saves, such as a picture.
    bool may_be_starter = true;
    CompiledCheck check{};  // If empty, it comes from the cache.
    std::function<void(const std::string& stage)> on_stage = [](const std::string&) {};
};

struct Judgement {
    report::Result result{};
    std::string fingerprint{};  // Of the text that was judged; the file may have changed since.
};

// May be used from several threads at once. Their GPU runs take turns, and none of them compiles meanwhile.
class Judge {
public:
    // Starts looking for the GPU.
    Judge(toolchain::Toolchain toolchain, JudgeOptions options);

    Judgement judge(const Answer& answer) const { return judge(answer, toolchain_); }

    // For answers that must share nothing: each in a toolchain of its own.
    Judgement judge(const Answer& answer, const toolchain::Toolchain& toolchain) const;

    const toolchain::Gpu& gpu() const { return gpu_.get(); }

private:
    toolchain::Toolchain toolchain_;
    JudgeOptions options_;
    std::shared_future<toolchain::Gpu> gpu_;
    mutable TimingBarrier turns_;
};

}  // namespace warpbook::judge
