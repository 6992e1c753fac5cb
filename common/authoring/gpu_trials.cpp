#include "authoring/gpu_trials.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "judge/judge.hpp"
#include "toolchain/compilers.hpp"

namespace warpbook::authoring {
namespace {

namespace fs = std::filesystem;

report::Result judge_on_gpu(const book::Exercise& exercise, const fs::path& file,
                            toolchain::Toolchain toolchain = {}) {
    static const judge::Judge judge({.device = judge::Device::gpu, .simulates = false});
    const ScratchFolder folder;
    toolchain.gpu_lock = folder.path() / "gpu.lock";  // No time is kept, so the runs need not take turns.
    const judge::Answer answer{.exercise = exercise, .file = file, .name = file.filename()};
    return judge.judge(answer, toolchain).result;
}

std::string verdict_of(const report::Result& result) {
    if (!result.findings.empty()) return result.findings[0].title + '\n' + result.findings[0].message;
    return result.not_judged ? result.not_judged->reason : "";
}

Command under_sanitizer(Command command, const std::string& tool, const fs::path& log, bool is_interpreted) {
    const fs::path beside_nvcc = toolchain::compilers().nvcc.parent_path() / "compute-sanitizer";
    Arguments words{fs::exists(beside_nvcc) ? beside_nvcc : beside_nvcc.filename()};
    append(words, {"--tool", tool, "--log-file", log, "--print-limit", "3"});
    // A check makes bad calls on purpose, and bad accesses in processes of their own. The harness itself sees
    // to it that no other call has failed.
    append(words,
           {"--report-api-errors", "no", "--target-processes", is_interpreted ? "all" : "application-only"});
    // It reports hazards inside cuSPARSE's own csrmv and csr2gebsr kernels.
    if (tool == "racecheck") append(words, {"--kernel-name-exclude", "kernel_substring=cusparse"});
    // And a divergent barrier inside the cuBLAS kernel that cuSOLVER's getrs uses.
    if (tool == "synccheck") append(words, {"--kernel-name-exclude", "kernel_substring=trsm_"});
    // It loses count of the barriers of a grid with many blocks, unless it is given room for more.
    if (tool == "synccheck") append(words, {"--num-cuda-barriers", "64"});
    append(words, command.arguments);
    command.arguments = words;
    command.environment.emplace_back("WARPBOOK_UNTIMED", "1");
    return command;
}

bool is_clean(const std::string& log) {
    return contains(log, "ERROR SUMMARY: 0 errors") || contains(log, "RACECHECK SUMMARY: 0 hazards");
}

}  // namespace

TestOutcome try_wrong_answer_on_gpu(const book::Exercise& exercise, const KnownAnswer& answer) {
    const ScratchFolder folder;
    const report::Result result =
        judge_on_gpu(exercise, write_answer(folder.path(), exercise, answer.source, answer.companions));
    TestOutcome trial{.verdict = verdict_of(result)};
    if (result.findings.empty()) {
        trial.faults.emplace_back(result.not_judged ? "it was not judged" : "it is right on the GPU");
    } else if (result.findings[0].kind() != report::Kind::wrong_result) {
        trial.faults.emplace_back("it fails in another way");
    }
    return trial;
}

TestOutcome try_under_sanitizer(const book::Exercise& exercise, const fs::path& file) {
    TestOutcome trial;
    const auto with_each_tool = [&](const Command& command, const fs::path& folder) {
        if (!command.uses_gpu) return run_process(command);
        std::vector<Outcome> outcomes;
        for (const char* tool : {"memcheck", "racecheck", "initcheck", "synccheck"}) {
            outcomes.push_back(run_process(
                under_sanitizer(command, tool, folder / tool, exercise.is_mex || exercise.is_operator)));
            const std::string log = read_file(folder / tool).value_or("");
            if (!is_clean(log)) trial.faults.push_back(std::string(tool) + " says:\n" + log);
        }
        return *std::ranges::max_element(outcomes, {}, &Outcome::exit_code);
    };
    const report::Result result = judge_on_gpu(exercise, file, {.runner = with_each_tool});
    if (result.status != report::Status::passed) trial.faults.emplace_back("it should pass");
    trial.verdict = verdict_of(result);
    return trial;
}

}  // namespace warpbook::authoring
