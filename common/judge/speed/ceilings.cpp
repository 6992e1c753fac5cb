#include "judge/speed/ceilings.hpp"

#include "base/installation.hpp"
#include "judge/checks.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/execution.hpp"

namespace warpbook::judge {
namespace {

toolchain::Transcript run_ceilings(const toolchain::Toolchain& toolchain, const toolchain::Gpu& gpu) {
    const CheckSources sources{installation().source_root / "common/harness/timing/card/ceilings.cpp"};
    const toolchain::Executable executable =
        toolchain::link(toolchain, {.runtime = toolchain::Runtime::gpu, .check = compile_check(sources)});
    const Command command{.environment = {{report::yardsticks_variable, compile_yardsticks(sources, gpu)}},
                          .folder = executable.folder.path(),
                          .limits = {.wall_seconds = 120}};
    const Descriptor turn = lock_file(toolchain.gpu_lock);
    return toolchain::execute(toolchain, executable, command);
}

// Timings and counters are labelled with their resource: the first are the ceilings, the second the limits.
void take_in(CardMeasurement& measurement, const toolchain::Transcript& transcript) {
    report::Card& card = measurement.card;
    for (const report::Timing& timing : transcript.timings) {
        if (const auto resource = report::resource_named(timing.label))
            card.ceilings[*resource] = report::rate_on(*resource, timing);
    }
    for (const report::Counter& counter : transcript.counters) {
        if (const auto resource = report::resource_named(counter.label))
            card.limits[*resource] = counter.value;
    }
    for (const report::Remark& remark : transcript.remarks) {
        (remark.topic == report::driver_version_topic ? card.driver : measurement.problem) = remark.text;
    }
    if (transcript.not_judged) {
        measurement.problem = transcript.not_judged->reason;
    } else if (!transcript.findings.empty()) {
        measurement.problem = transcript.findings.front().message;
    } else if (!transcript.finished) {
        measurement.problem =
            "The program that does so ended with code " + std::to_string(transcript.outcome.exit_code) + ".";
    }
}

}  // namespace

CardMeasurement measure_card(const toolchain::Toolchain& toolchain, const toolchain::Gpu& gpu) {
    CardMeasurement measurement{{.name = gpu.name,
                                 .driver = "for CUDA " + toolchain::version_text(gpu.driver_version),
                                 .toolkit = toolchain::version_text(toolchain::compilers().cuda_version)}};
    try {
        take_in(measurement, run_ceilings(toolchain, gpu));
    } catch (const std::runtime_error& error) {
        measurement.problem = error.what();
    }
    return measurement;
}

}  // namespace warpbook::judge
