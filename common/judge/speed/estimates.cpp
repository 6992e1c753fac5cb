#include "judge/speed/estimates.hpp"

#include <algorithm>

#include "base/installation.hpp"
#include "base/task.hpp"
#include "book/starter.hpp"
#include "judge/answer_build.hpp"
#include "judge/answer_text.hpp"
#include "report/record/card.hpp"
#include "toolchain/cache.hpp"

namespace warpbook::judge {
namespace {

using report::Resource;
using Version = report::Estimates::Version;

// A pass is waiting to be shown.
Request with_time_for_estimate(Request request) {
    constexpr int seconds = 8;
    if (!request.profiles) request.cpu_seconds = std::min(request.cpu_seconds, seconds);
    return request;
}

// Of the starter or the solution. The run's messages are kept in the cache, since every pass asks for them.
std::vector<report::Timing> estimate_file(const EstimateJob& job, const fs::path& file,
                                          const std::stop_token& stop) {
    const CheckRunner& runner = job.runner;
    const std::vector<toolchain::Source> sources = read_answer(runner.exercise, file, file);
    Request request = with_time_for_estimate(runner.request);
    request.profiles = false;
    std::string recipe = report::card_file_text(request.card.value_or(report::CardConstants{})) +
                         fingerprint_of(sources) + stamp_of(installation().simulator()) +
                         stamp_of(installation().harness()) + toolchain::compiler_state();
    for (const fs::path& object : job.check) recipe += object;
    const toolchain::ObjectCache cache(runner.toolchain.cache, recipe);
    if (const auto found = cache.find())
        return toolchain::read_transcript({.channel = read_file(found->path).value_or("")}).timings;

    const CompiledAnswer compiled =
        compile_answer(runner.toolchain, runner.exercise, sources, toolchain::Purpose::measure, {}, stop);
    const toolchain::Executable executable = toolchain::link(
        runner.toolchain, compiled.linkage(runner.exercise, toolchain::Runtime::simulator, job.check), stop);
    const toolchain::Transcript transcript =
        CheckRunner{request, runner.toolchain, runner.exercise, sources[0]}.run(Run::estimate, executable,
                                                                                job.timed_test);
    // A busy machine may have run out of time or memory.
    if (transcript.outcome.signal == 0) {
        const fs::path messages = executable.folder.path() / "messages";
        write_file(messages, transcript.outcome.channel);
        cache.store(messages, "", {}, fs::last_write_time(messages));
    }
    return transcript.timings;
}

std::vector<report::Timing> estimate_version(const EstimateJob& job, Version version,
                                             const std::stop_token& stop) {
    const book::Exercise& exercise = job.runner.exercise;
    try {
        if (version == Version::solution) {
            const fs::path file =
                fs::exists(exercise.tuned_solution()) ? exercise.tuned_solution() : exercise.solution();
            std::error_code missing;
            if (fs::exists(file) && !fs::equivalent(file, job.runner.source.path, missing))
                return estimate_file(job, file, stop);
        } else if (const ScratchFolder folder;
                   exercise.slow_starter && book::write_starter(exercise, folder.path())) {
            return estimate_file(job, folder.path() / exercise.file().filename(), stop);
        }
    } catch (
        const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the answer's row stands without it.
    }
    return {};
}

report::Rates yardstick_rates(const report::CardConstants& card) {
    report::Rates rates;
    rates[Resource::memory] = card.memory_copy_gb_s * 1e9;
    rates[Resource::fp32] = card.cublas_fp32_tflops * 1e12;
    rates[Resource::tensor] = card.cublas_fp16_tflops * 1e12;
    rates[Resource::link] = card.pinned_gb_s * 1e9;
    return rates;
}

}  // namespace

toolchain::Transcript run_estimate(const EstimateJob& job, const toolchain::Executable& answer,
                                   const std::stop_token& stop) {
    const CheckRunner& runner = job.runner;
    return CheckRunner{with_time_for_estimate(runner.request),
                       runner.toolchain,
                       runner.exercise,
                       runner.source,
                       false,
                       {},
                       stop}
        .run(Run::estimate, answer, job.timed_test);
}

void add_estimates(const EstimateJob& job, const toolchain::Transcript& own, report::Result& result) {
    const CheckRunner& runner = job.runner;
    if (!runner.request.card) return;
    const bool compares = result.findings.empty() && !runner.source.path.string().starts_with(
                                                         runner.exercise.solution().parent_path().string());
    const std::launch when = usable_cores() > 1 ? std::launch::async : std::launch::deferred;
    const auto timings_of = [&](Version version, const std::stop_token& stop) {
        return compares ? estimate_version(job, version, stop) : std::vector<report::Timing>{};
    };
    if (own.timings.empty()) {
        result.remarks.push_back({.text = "Its time on a GPU was not estimated. At the real size, that would "
                                          "need values that only a whole run gives.",
                                  .topic = report::estimate_topic});
        return;
    }
    result.profile = own.profile;
    const Task<std::vector<report::Timing>> solution(
        [&](const std::stop_token& stop) { return timings_of(Version::solution, stop); }, when);

    const report::CardConstants& card = *runner.request.card;
    report::Estimates estimates{card.name};
    const auto add = [&](Version version, const std::vector<report::Timing>& timings) {
        constexpr std::array ceilings{"a copy on the device", "cuBLAS", "cuBLAS",
                                      "a copy from pinned memory"};
        for (const report::Timing& timing : timings) {
            const auto load = report::heaviest_load(timing, report::resource_named(runner.exercise.ceiling),
                                                    yardstick_rates(card));
            estimates.rows.push_back({version, timing, load ? std::optional(load->share) : std::nullopt});
            if (load && estimates.ceiling.empty())
                estimates.ceiling = ceilings.at(static_cast<std::size_t>(load->resource));
        }
    };
    add(Version::starter, timings_of(Version::starter, {}));
    add(Version::answer, own.timings);
    add(fs::exists(runner.exercise.tuned_solution()) ? Version::tuned_solution : Version::solution,
        solution.get());
    result.estimates = std::move(estimates);
}

}  // namespace warpbook::judge
