#include "toolchain/execution.hpp"

#include <csignal>
#include <cstring>

#include "base/strings.hpp"
#include "base/words.hpp"
#include "simulator/interface/settings.hpp"
#include "toolchain/compilers.hpp"

namespace warpbook::toolchain {
namespace {

struct TranscriptBuilder {
    Transcript& transcript;

    void operator()(const report::Finding& finding) const {
        transcript.findings.push_back(finding);
        if (finding.input.empty()) transcript.findings.back().input = transcript.last_input;
    }
    void operator()(const report::NotJudged& reason) const {
        if (!transcript.not_judged) transcript.not_judged = reason;
    }
    void operator()(const report::Remark& remark) const {
        if (remark.topic != report::timed_test_topic) return transcript.remarks.push_back(remark);
        if (transcript.timed_test == 0) transcript.timed_test = transcript.last_test.number;
    }
    void operator()(const report::CaseStarted& started) const { transcript.last_input = started.input; }
    void operator()(const report::TestStarted& started) const { transcript.last_test = started; }
    void operator()(const report::Timing& timing) const { transcript.timings.push_back(timing); }
    void operator()(const report::Counter& counter) const { transcript.counters.push_back(counter); }
    void operator()(const report::Illustration& shown) const { transcript.pictures.push_back(shown.picture); }
    void operator()(const report::Diagram& diagram) const { transcript.diagram = diagram; }
    void operator()(const report::Profile& profile) const { transcript.profile = profile; }
    void operator()(const report::Finished& finished) const { transcript.finished = finished; }
};

}  // namespace

void add_simulator_settings(Command& command, std::vector<std::string> not_users) {
    append(not_users, system_folders());
    command.environment.emplace_back(simulator::settings::system_folders, joined(not_users, "\n"));
    command.environment.emplace_back(simulator::settings::addr2line, compilers().addr2line);
    command.environment.emplace_back(simulator::settings::cuda_libraries, compilers().cuda_libraries);
}

void add_step_choice(Command& command, const report::StepChoice& choice) {
    std::string block;
    if (choice.block) {
        for (const unsigned index : *choice.block) block += std::to_string(index) + " ";
    }
    command.environment.emplace_back(simulator::settings::chosen_launch, std::to_string(choice.launch));
    command.environment.emplace_back(simulator::settings::chosen_block, block);
}

Transcript execute(const Toolchain& toolchain, const Executable& executable, Command command,
                   std::vector<std::string> ready_made) {
    command.arguments.insert(command.arguments.begin(), executable.command.begin(), executable.command.end());
    command.with_channel = true;
    command.uses_gpu = executable.runtime == Runtime::gpu;
    append(ready_made, executable.library_headers);
    add_simulator_settings(command, std::move(ready_made));
    command.environment.emplace_back(simulator::settings::resources, executable.resources);
    command.environment.emplace_back(report::channel_folder_variable, "");
    return read_transcript(toolchain.run(std::move(command), executable.folder.path()));
}

Transcript read_transcript(Outcome outcome) {
    Transcript transcript{.outcome = std::move(outcome)};
    for (const std::string_view line : split(transcript.outcome.channel, '\n')) {
        if (const auto message = report::decode(line)) std::visit(TranscriptBuilder{transcript}, *message);
    }
    // An answer can write to the channel too, and each of these costs work later.
    constexpr std::size_t most = 1000;
    transcript.findings.resize(std::min(transcript.findings.size(), most));
    transcript.remarks.resize(std::min(transcript.remarks.size(), most));
    if (transcript.outcome.was_killed_from_outside() && transcript.findings.empty()) {
        transcript.not_judged = {.reason =
                                     "The program was ended by signal 9, which the system sends when the "
                                     "machine runs out of memory. The simulator needs at least twice the "
                                     "memory that the program allocates on the GPU."};
    }
    return transcript;
}

std::optional<report::Finding> fatal_finding(const Outcome& outcome, const Limits& limits) {
    using enum Outcome::Limit;
    if (outcome.exceeded == output) {
        return report::Finding{.cause = "timeout/too-much-output",
                               .title = "Too much output",
                               .message = "It was stopped after printing " +
                                          grouped(limits.output_bytes >> 20) +
                                          " MiB. Look for a printf in a loop that never ends, or in every "
                                          "thread of a large launch."};
    }
    if (outcome.exceeded == resource) {
        return report::Finding{.cause = "timeout/resource-limit",
                               .title = "Stopped at a limit",
                               .message = "It was stopped for using " + outcome.excess + "."};
    }
    if (outcome.exceeded != none) {
        const int seconds = outcome.exceeded == cpu ? limits.cpu_seconds : limits.wall_seconds;
        return report::Finding{.cause = "timeout/time-limit",
                               .title = "Time ran out",
                               .message = "It was stopped after " + counted(seconds, "second") +
                                          ". If it only needs longer, raise --time-limit. If it should have "
                                          "been quick, look for a loop or a wait that never ends."};
    }
    if (outcome.signal == 0) return std::nullopt;
    return report::Finding{.cause = "crash/killed",
                           .title = "Crash",
                           .message = "The program was ended by signal " + std::to_string(outcome.signal) +
                                      " (" + ::strsignal(outcome.signal) + ")."};
}

}  // namespace warpbook::toolchain
