#include "judge/project.hpp"

#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "toolchain/execution.hpp"
#include "toolchain/source.hpp"

namespace warpbook::judge {
namespace {

constexpr std::size_t most_gathered = 1000;

// A kernel that several programs launch is listed for each.
void add_profile(std::optional<report::Profile>& all, const report::Profile& more) {
    if (!all) all = report::Profile{.card = more.card, .peak_bandwidth = more.peak_bandwidth};
    all->transfers_ms += more.transfers_ms;
    all->other_work_ms += more.other_work_ms;
    all->kernels.insert(all->kernels.end(), more.kernels.begin(), more.kernels.end());
    std::ranges::stable_sort(all->kernels, std::greater{}, &report::KernelProfile::estimated_ms);
    all->kernels.resize(std::min(all->kernels.size(), most_gathered));
}

// Each finding has its program's name for its input, which is worth saying only if there are several.
void gather(const fs::path& channels, report::Result& result) {
    std::set<std::string> programs;
    std::pair<bool, bool> best_drawn{};
    std::string drawn_program;
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(channels), {})) {
        const toolchain::Transcript transcript =
            toolchain::read_transcript({.channel = read_file(file).value_or("")});
        if (!transcript.last_input.empty()) programs.insert(transcript.last_input);
        if (transcript.profile) add_profile(result.profile, *transcript.profile);
        // The page draws one program: the first with a mistake, or else the first that launched a kernel.
        if (transcript.diagram && !transcript.last_input.empty()) {
            const std::pair merit{!transcript.findings.empty(),
                                  transcript.diagram->threads.launches_in_all > 0};
            if (!result.diagram || (merit > best_drawn && !best_drawn.first)) {
                best_drawn = merit;
                result.diagram = transcript.diagram;
                drawn_program = shown(transcript.last_input);
            }
        }
        if (!result.not_judged) result.not_judged = transcript.not_judged;
        for (const report::Finding& finding : transcript.findings) {
            const auto is_same = [&](const report::Finding& known) {
                return known.cause == finding.cause && known.where == finding.where;
            };
            if (result.findings.size() < most_gathered && std::ranges::none_of(result.findings, is_same))
                result.findings.push_back(finding);
        }
        for (const report::Remark& remark : transcript.remarks) {
            // An interpreter can fail without having loaded any CUDA code.
            if (remark.topic == report::no_launch_topic && transcript.last_input.empty()) continue;
            if (result.remarks.size() < most_gathered &&
                std::ranges::count(result.remarks, remark.text, &report::Remark::text) == 0)
                result.remarks.push_back(remark);
        }
    }
    for (report::Finding& finding : result.findings)
        finding.input = programs.size() > 1 ? shown(finding.input) : "";
    if (result.diagram && programs.size() > 1) {
        report::Diagram& diagram = *result.diagram;
        diagram.threads.input = diagram.costs.input = diagram.streams.input = diagram.stepping.input =
            drawn_program;
    }
    if (result.exit_code == 0)
        std::erase_if(result.remarks,
                      [](const report::Remark& remark) { return remark.topic == report::no_launch_topic; });
    if (programs.empty()) {
        result.remarks.insert(result.remarks.begin(),
                              {.text = "No program ran in the simulator, so nothing was checked. What is "
                                       "built here runs with `warpbook exec -- PROGRAM`. "
                                       "What was built outside has to be cleaned and built again.",
                               .topic = report::no_program_topic});
    }
}

}  // namespace

report::Result run_project_command(const toolchain::StandInToolkit& toolkit, const Arguments& arguments,
                                   const Simulation& simulation) {
    const ScratchFolder channels;
    Command command = simulation.command(arguments);
    command.environment.emplace_back(report::channel_folder_variable, channels.path());
    toolchain::add_simulator_settings(command, {toolkit.root});
    toolkit.apply_to(command);
    const Outcome outcome = run_process(command);

    report::Result result{.file = joined(arguments, " "), .exit_code = outcome.exit_code};
    result.not_judged = toolchain::read_transcript(outcome).not_judged;
    gather(channels.path(), result);
    simulation.conclude(result, outcome);
    result.status = report::status_of_program(result);
    toolchain::attach_sources(result, {}, false);
    return result;
}

}  // namespace warpbook::judge
