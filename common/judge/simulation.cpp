#include "judge/simulation.hpp"

#include "base/parallel.hpp"
#include "simulator/interface/settings.hpp"
#include "toolchain/execution.hpp"
#include "toolchain/gpu.hpp"

namespace warpbook::judge {

bool Simulation::is_on_hopper() const {
    return card && card->compute_capability == toolchain::hopper_architecture;
}

Command Simulation::command(Arguments arguments) const {
    namespace settings = simulator::settings;
    Command command{.arguments = std::move(arguments),
                    .environment = {{settings::mode, is_unchecked ? settings::unchecked_mode : ""},
                                    {settings::cores, std::to_string(usable_cores())},
                                    {settings::progress, shows_progress ? "1" : ""},
                                    {settings::profile, profiles ? "1" : ""},
                                    {report::diagram_variable, draws ? "1" : ""},
                                    {settings::hopper, is_on_hopper() ? "1" : ""},
                                    {settings::card, card ? report::card_file_text(*card) : ""}},
                    .limits = {.cpu_seconds = cpu_seconds, .cores = static_cast<int>(usable_cores())},
                    .in_foreground = true,
                    .outlasts_ctrl_c = true};
    toolchain::add_step_choice(command, step_choice);
    return command;
}

void Simulation::conclude(report::Result& result, const Outcome& outcome) const {
    result.exit_code = outcome.exit_code;
    if (is_unchecked) {
        result.remarks.insert(
            result.remarks.begin(),
            {.text = "With --unchecked, the simulator only computes results. It did not look for races, "
                     "missing waits, uninitialised values or leaks. Run without it to find mistakes.",
             .topic = report::results_only_topic});
    }
    if (profiles && !result.profile && result.exit_code)
        result.remarks.push_back({.text = "There is no profile, since no CUDA program ran to its end.",
                                  .topic = report::estimate_topic});
    if (result.not_judged) return;
    if (outcome.was_interrupted) {
        result.not_judged = {.reason = "It was interrupted. The rest has not been checked."};
    } else if (outcome.signal == SIGPIPE) {
        result.not_judged = {.reason =
                                 "The program was cut short, because the reader of its output went away."};
    } else if (const auto fatal = toolchain::fatal_finding(outcome, {.cpu_seconds = cpu_seconds});
               fatal && result.findings.empty()) {
        result.findings = {*fatal};
    }
}

}  // namespace warpbook::judge
