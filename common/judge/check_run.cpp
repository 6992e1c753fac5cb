#include "judge/check_run.hpp"

#include <array>
#include <random>

#include "base/installation.hpp"
#include "base/strings.hpp"
#include "formats/pictures/photo.hpp"
#include "judge/early_exit.hpp"
#include "simulator/interface/settings.hpp"

namespace warpbook::judge {
namespace {

constexpr std::int64_t most_output_bytes = std::int64_t{64} << 20;
constexpr std::size_t kept_output_bytes = std::size_t{64} << 10;
constexpr int wall_per_cpu_second = 6;  // Room for a busy machine.
constexpr int gpu_per_simulator_second = 6;

// In the order of Run.
constexpr std::array run_names{"detect", "count", "measure", "estimate"};
constexpr std::array simulator_modes{"check", "count", "", simulator::settings::unchecked_mode};

// A case of over 2^24 elements takes about a gigabyte and a few seconds, which must not count against an
// answer.
bool has_room_for_large_case(const Request& request) {
    return request.cpu_seconds >= Request{}.cpu_seconds &&
           (request.memory_mib == 0 || request.memory_mib >= 2048);
}

std::string new_verdict_token() {
    std::random_device source;
    return std::to_string(source()) + std::to_string(source()) + std::to_string(source());
}

std::vector<std::string> ready_made_headers(const book::Exercise& exercise) {
    std::vector<std::string> paths;
    paths.reserve(exercise.ready_made.size());
    for (const std::string& header : exercise.ready_made)
        paths.push_back((exercise.folder() / header).lexically_normal());
    return paths;
}

void add_clues(report::Finding& finding, const book::Exercise& exercise) {
    for (const book::Clue& clue : exercise.clues) {
        if (finding.cause.is(clue.kind_or_cause) && contains(finding.message, clue.says))
            finding.message += '\n' + clue.advice;
    }
}

// For a run that has reported nothing.
std::optional<report::Finding> finding_in_ending(const CheckRunner& runner,
                                                 const toolchain::Transcript& transcript,
                                                 const Limits& limits) {
    const Outcome& outcome = transcript.outcome;
    // In Octave the check speaks before the answer is even loaded. In Python it speaks after, but an answer
    // that cannot be loaded there ends with a signal.
    const bool has_exited = outcome.signal == 0 && outcome.exceeded == Outcome::Limit::none;
    const bool failed_to_load = runner.exercise.is_mex || (runner.exercise.is_operator && has_exited) ||
                                contains(outcome.output.text, "/program: ");
    if (failed_to_load && outcome.channel.empty()) {
        throw Error("The check could not be started. " + installation().repair_advice() +
                    " The system says:\n    " + outcome.output.text.substr(0, 400));
    }
    std::optional<report::Finding> finding = toolchain::fatal_finding(outcome, limits);
    if (!finding && !transcript.finished)
        finding = early_exit(runner.source, outcome.exit_code, outcome.output.text);
    if (finding) finding->input = transcript.last_input;
    return finding;
}

}  // namespace

toolchain::Transcript CheckRunner::run(Run run, const toolchain::Executable& executable,
                                       int only_test) const {
    const bool on_gpu = run == Run::measure;
    const int seconds = request.cpu_seconds * (on_gpu ? gpu_per_simulator_second : 1);
    const std::string verdict_token = new_verdict_token();
    Command command{
        .environment = {{"WARPBOOK_RUN", run_names.at(static_cast<std::size_t>(run))},
                        {simulator::settings::mode, simulator_modes.at(static_cast<std::size_t>(run))},
                        {"WARPBOOK_GPU_FOLLOWS", run == Run::count && gpu_follows ? "1" : ""},
                        {report::only_test_variable, only_test > 0 ? std::to_string(only_test) : ""},
                        {report::verdict_token_variable, verdict_token},
                        {report::diagram_variable, request.diagrams && run != Run::estimate ? "1" : ""},
                        {report::yardsticks_variable, yardsticks},
                        {"WARPBOOK_NO_LARGE_CASE", has_room_for_large_case(request) ? "" : "1"},
                        {"WARPBOOK_MATRIX", request.matrix},
                        {pictures::pixels_variable, request.picture_pixels},
                        {pictures::name_variable, request.picture_name},
                        {"WARPBOOK_OUTPUT", request.output_folder}},
        .folder = executable.folder.path(),
        .limits = {seconds, seconds * (on_gpu ? 2 : wall_per_cpu_second), most_output_bytes},
        .kept_bytes = kept_output_bytes};
    const bool estimates = run == Run::estimate && request.card;
    command.environment.emplace_back(simulator::settings::card,
                                     estimates ? report::card_file_text(*request.card) : "");
    command.environment.emplace_back(simulator::settings::profile, estimates && request.profiles ? "1" : "");
    toolchain::add_step_choice(command, request.step_choice);
    command.stop = stop;
    if (!request.seed.empty()) command.environment.emplace_back("WARPBOOK_SEED", request.seed);

    toolchain::Transcript transcript =
        toolchain::execute(toolchain, executable, command, ready_made_headers(exercise));
    if (transcript.finished && transcript.finished->verdict_token != verdict_token)
        transcript.finished.reset();
    if (transcript.last_test.seal != report::seal_of(verdict_token)) transcript.last_test = {};
    for (report::Finding& finding : transcript.findings) add_clues(finding, exercise);
    if (transcript.findings.empty() && !transcript.not_judged) {
        if (const auto finding = finding_in_ending(*this, transcript, command.limits))
            transcript.findings = {*finding};
    }
    if (!transcript.findings.empty()) {
        transcript.not_judged.reset();
        if (on_gpu) transcript.findings[0].message += "\nThis happened on the GPU, not in the simulator.";
    }
    return transcript;
}

}  // namespace warpbook::judge
