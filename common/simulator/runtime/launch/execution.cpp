#include "simulator/runtime/launch/execution.hpp"

#include <fmt/format.h>

#include "simulator/counters/counters.hpp"
#include "simulator/detectors/detector.hpp"
#include "simulator/detectors/screen/screening.hpp"
#include "simulator/machine/parallel/crew.hpp"
#include "simulator/runtime/launch/progress_bar.hpp"
#include "simulator/runtime/launch/shared_time.hpp"
#include "simulator/runtime/peers.hpp"

namespace warpbook::simulator::runtime {
namespace {

using machine::Configuration;

// A check's cases are small, so a hang there can be called much sooner.
constexpr std::uint64_t budget_in_a_check = 40'000'000;

cudaError_t error_for(machine::Outcome outcome) {
    switch (outcome) {
        case machine::Outcome::finished: return cudaSuccess;
        case machine::Outcome::illegal_address: return cudaErrorIllegalAddress;
        case machine::Outcome::misaligned_address: return cudaErrorMisalignedAddress;
        case machine::Outcome::assertion: return cudaErrorAssert;
        case machine::Outcome::timeout: return cudaErrorLaunchTimeout;
        default: return cudaErrorLaunchFailure;
    }
}

detectors::RuntimeFacts facts_for_detectors(const Call& call, const machine::Program& program,
                                            const Configuration& configuration, bool optimised) {
    detectors::RuntimeFacts facts{optimised, program.is_for_hopper()};
    facts.is_symbol = [&](std::uint64_t address) {
        return call.runtime.registry.is_variable(reinterpret_cast<const void*>(address));
    };
    if (call.device != 0 || call.runtime.devices.memory().bytes_in_use(1) > 0)
        facts.missing_access = [&](const machine::Region& region) { return missing_access(call, region); };
    if (configuration.starts_early && call.operation)
        facts.overlaps = call.runtime.streams.running_kernel_before(*call.operation);
    return facts;
}

bool is_optimised(const Call& call, machine::Program& program) {
    return call.runtime.settings.is_optimised() || !program.kernel_frame().function->unit->is_debug_build();
}

machine::Options options_for(const Call& call, machine::Program& program) {
    const Runtime& runtime = call.runtime;
    machine::Options options{.is_patient = runtime.settings.is_whole_program(),
                             .track_undefined = !is_optimised(call, program),
                             .details = runtime.activity.is_counting(),
                             .keeps_marks = runtime.settings.mode != Settings::Mode::unchecked};
    if (!runtime.settings.is_whole_program()) options.budget = budget_in_a_check;
    if (runtime.resources.has_frames()) {
        options.stack = {
            call.device_settings().limits[cudaLimitStackSize],
            [&table = runtime.resources](std::string_view symbol) { return table.find(symbol); }};
    }
    return options;
}

machine::Options serial_options_for(const Call& call, machine::Program& program, ProgressBar& bar,
                                    LaunchHistory* history) {
    machine::Options options = options_for(call, program);
    if (call.runtime.settings.is_whole_program())
        options.on_progress = [&bar](std::uint64_t blocks) { return bar.advance(blocks); };
    if (history) options.undo = &history->log();
    return options;
}

LaunchReplay replay_of(const Call& call, machine::Program& program, const Configuration& configuration) {
    return {call.runtime.devices.state(), call.sources(), call.stack, configuration,
            options_for(call, program)};
}

// A launch with all who listen to it. It outlasts its call if the kernel waits for the host.
struct Execution {
    Execution(const Call& issued, machine::Program& program, const Configuration& configuration,
              std::size_t pending)
        : call(issued),
          optimised(is_optimised(call, program)),
          bar(call.runtime, program, configuration),
          history(call.runtime.page.wants_finding() && !optimised
                      ? std::make_unique<LaunchHistory>(call.runtime.devices.state())
                      : nullptr),
          launch(call.runtime.devices.new_launch(program, configuration,
                                                 serial_options_for(call, program, bar, history.get()))),
          context{call.sources(), launch, call.stack},
          detection(launch, context, facts_for_detectors(call, program, configuration, optimised)),
          device_runtime(call, launch, detection, pending) {
        Runtime& runtime = call.runtime;
        if (!optimised) non_finite.emplace(launch, context, runtime.host_detectors.non_finite);
        const bool counting = runtime.activity.is_counting();
        if (counting) counters.push_back(counters::count_activity(context, count));
        if (counting && runtime.activity.maps_touches())
            counters.push_back(counters::map_touches(context, count));
        if (runtime.activity.follows_values()) counters.push_back(counters::list_values(context, count));
        for (const auto& counter : counters) launch.listen(*counter);
        if (meter) launch.listen(*meter);
    }

    const Call call;
    const bool optimised;
    ProgressBar bar;
    const std::int64_t number = call.runtime.page.launches();
    const std::unique_ptr<LaunchHistory> history;
    machine::Launch launch;
    const wording::FindingContext context;
    detectors::Detection detection;
    DeviceRuntime device_runtime;
    std::optional<detectors::NonFiniteTracer> non_finite;
    LaunchCount count;
    std::vector<std::unique_ptr<counters::LaunchCounter>> counters;
    const std::unique_ptr<machine::Observer> meter =
        call.runtime.instructions_left ? meter_instructions(launch, *call.runtime.instructions_left)
                                       : nullptr;
};

Effect execute(Call& call, const std::shared_ptr<Execution>& execution, Offspring& offspring) {
    Runtime& runtime = call.runtime;
    machine::Launch& launch = execution->launch;
    const machine::Outcome outcome = runtime.devices.run(launch, call.may_pause);
    execution->bar.hide();
    if (outcome == machine::Outcome::paused) {
        return {.rest = [execution](Call& later) {
            Offspring issued;
            Effect effect = execute(later, execution, issued);
            return run_descendants(later, std::move(effect), std::move(issued));
        }};
    }

    detectors::Detection& detection = execution->detection;
    Effect effect{.finding = detection.conclude(), .talked_to_host = launch.has_paused()};
    for (const report::Remark& remark : detection.remarks) runtime.reporter.remark(remark);
    if (ProgressBar::was_interrupted()) {
        if (effect.finding) runtime.reporter.report(*effect.finding);
        execution->bar.end_program(call);
    }
    if (outcome == machine::Outcome::assertion) runtime.remark_on_non_finite();
    effect.footprint = std::move(detection.footprint);
    offspring = execution->device_runtime.take_offspring(effect.footprint);
    if (detection.not_judged && !effect.finding) runtime.reporter.give_up(*detection.not_judged);
    if (effect.finding && execution->history) {
        runtime.page.after_finding(replay_of(execution->call, launch.program, launch.configuration), launch,
                                   execution->number, *execution->history, detection, *effect.finding);
    }
    runtime.devices.kernel_failed(error_for(outcome));
    for (const auto& counter : execution->counters) counter->conclude();
    LaunchCount& count = execution->count;
    count.device = call.device;
    count.has_finding = effect.finding.has_value();
    count.cut_short = launch.cut_short();
    runtime.activity.add(std::move(count), call.stack);
    return effect;
}

// Returns nothing, and leaves memory as it was, if the launch needs a serial run.
std::optional<Effect> run_on_all_cores(Call& call, machine::Program& program,
                                       const Configuration& configuration, bool is_screened) {
    Runtime& runtime = call.runtime;
    ProgressBar bar(runtime, program, configuration);
    detectors::Screening screening;
    machine::Crew::Plan plan{runtime.settings.cores, is_screened};
    if (is_screened) plan.prepare = [&](machine::Launch& launch) { screening.watch(launch); };
    SharedTime time;
    machine::Options options = options_for(call, program);
    options.on_progress = [&](std::uint64_t blocks) {
        time.advance();
        return bar.advance(blocks);
    };
    machine::Crew crew = runtime.devices.new_crew(program, configuration, std::move(options), plan);
    const machine::Outcome outcome = runtime.devices.run(crew);
    bar.hide();
    if (ProgressBar::was_interrupted()) bar.end_program(call);
    Effect effect;
    if (outcome == machine::Outcome::finished) effect.footprint = screening.footprint();
    if (outcome != machine::Outcome::finished || find_other_devices_memory(call, effect.footprint)) {
        crew.undo();
        return std::nullopt;
    }
    crew.accept();
    return effect;
}

// Of a whole program's launch: passes over it if it is a repeat, and else tries all cores before one.
Effect run_quickly(Call& call, machine::Program& program, const Configuration& configuration,
                   Offspring& offspring) {
    Repeats& repeats = call.runtime.repeats;
    const bool is_checked = !is_optimised(call, program);
    Effect unrepeatable;
    const auto run = [&](bool needs_footprint) -> std::optional<Effect> {
        if (!configuration.cooperative && machine::volume(configuration.cluster) == 1 &&
            !(configuration.starts_early && is_checked) && !repeats.is_serial(program)) {
            if (auto effect = run_on_all_cores(call, program, configuration, is_checked || needs_footprint))
                return effect;
            if (is_checked || !needs_footprint) repeats.note_serial_run(program);
        }
        const auto execution = std::make_shared<Execution>(call, program, configuration, offspring.pending);
        Effect effect = execute(call, execution, offspring);
        if (!is_checked || effect.finding || !execution->launch.is_repeatable()) {
            unrepeatable = std::move(effect);
            return std::nullopt;
        }
        // A grid barrier's counter is the launch's own.
        std::erase_if(effect.footprint, [](const auto& touched) { return touched.first->freed; });
        return effect;
    };
    std::optional<Effect> effect = repeats.run(program, configuration, run);
    return effect ? *std::move(effect) : std::move(unrepeatable);
}

Effect run_whole(Call& call, machine::Program& program, const Configuration& configuration,
                 Offspring& offspring) {
    Runtime& runtime = call.runtime;
    if (runtime.settings.mode == Settings::Mode::run && is_optimised(call, program)) {
        runtime.reporter.remark(
            {.where = call.position(),
             .text = fmt::format("{} was not checked for races or uninitialised values, because its code is "
                                 "optimised. Build it again under `warpbook exec`, without --unchecked.",
                                 machine::source_name(program.kernel().name)),
             .topic = report::unchecked_topic});
    }
    if (runtime.settings.is_whole_program() && !runtime.activity.is_counting() &&
        !runtime.host_detectors.non_finite.any())
        return run_quickly(call, program, configuration, offspring);
    return execute(call, std::make_shared<Execution>(call, program, configuration, offspring.pending),
                   offspring);
}

}  // namespace

Effect run_grid(Call& call, machine::Program& program, const Configuration& configuration,
                Offspring& offspring) {
    Runtime& runtime = call.runtime;
    if (runtime.sampled_run)
        return runtime.sampled_run->launch(call, program, configuration,
                                           facts_for_detectors(call, program, configuration, true));
    if (runtime.page.is_on()) runtime.page.before_launch(replay_of(call, program, configuration), program);
    const Estimator::KernelEstimate estimate = runtime.estimator.before_launch(call, program, configuration);
    Effect effect = estimate.is_skipped ? Effect{} : run_whole(call, program, configuration, offspring);
    effect.duration = estimate.duration;
    return effect;
}

}  // namespace warpbook::simulator::runtime
