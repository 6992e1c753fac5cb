#include "judge/judging_run.hpp"

#include <algorithm>
#include <random>

#include "base/installation.hpp"
#include "base/strings.hpp"
#include "base/task.hpp"
#include "formats/pictures/photo.hpp"
#include "judge/card_limits.hpp"
#include "judge/early_exit.hpp"
#include "simulator/interface/settings.hpp"
#include "toolchain/code.hpp"
#include "toolchain/compiler.hpp"
#include "toolchain/execution.hpp"
#include "toolchain/octave.hpp"

namespace warpbook::judge {
namespace {

constexpr std::int64_t most_output_bytes = std::int64_t{64} << 20;
constexpr std::size_t kept_output_bytes = std::size_t{64} << 10;
constexpr int wall_per_cpu_second = 6;  // Room for a busy machine.
constexpr int gpu_per_simulator_second = 6;

struct Run {
    const char* name;            // WARPBOOK_RUN
    const char* simulator_mode;  // WARPBOOK_SIMULATOR
    const char* stage;
};

constexpr Run detect{"detect", "check", "looking for mistakes"};
constexpr Run count{"count", "count", "counting memory accesses"};
constexpr Run measure{"measure", "", "timing on the GPU"};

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
    for (const std::string& header : exercise.ready_made) paths.push_back(exercise.folder() / header);
    return paths;
}

void add_clues(report::Finding& finding, const book::Exercise& exercise) {
    for (const book::Clue& clue : exercise.clues) {
        if (finding.cause.is(clue.kind_or_cause) && contains(finding.message, clue.says))
            finding.message += '\n' + clue.advice;
    }
}

// The work on one answer.
class JudgingRun {
public:
    JudgingRun(const Judge& judge, const toolchain::Toolchain& toolchain, const Answer& answer,
               const toolchain::Source& source, report::Result& result)
        : job_(judge.timing_barrier()),
          judge_(judge),
          request_(judge.request()),
          toolchain_(toolchain),
          answer_(answer),
          source_(source),
          result_(result),
          check_(
              [this](const std::stop_token& stop) {
                  return answer_.check.empty() ? compile_check(check_sources(answer_.exercise), stop)
                                               : answer_.check;
              },
              ahead()) {}

    void perform_all() {
        answer_.on_stage("compiling");
        const Task<Built> optimised(
            [this](const std::stop_token& stop) { return build(toolchain::Purpose::measure, stop); },
            ahead());
        const Built unoptimised = build(toolchain::Purpose::detect, {});
        if (unoptimised.executable.main_set_aside) {
            result_.remarks.push_back(
                {{source_.name,
                  toolchain::find_function(source_, "main").value_or(toolchain::Mention{}).line},
                 "Your main() was set aside, because the check has its own. "
                 "`warpbook run` runs a file with its own main()."});
        }

        if (request_.simulates && simulate(detect, unoptimised.executable))
            simulate(count, optimised.get().executable);
        if (result_.findings.empty()) {
            use_gpu(optimised);
        } else if (is_worth_timing()) {
            std::vector<report::Finding> breaches = std::exchange(result_.findings, {});
            use_gpu(optimised);
            if (result_.findings.empty()) result_.findings = std::move(breaches);
        }

        const bool wrong =
            !result_.findings.empty() && result_.findings[0].kind() == report::Kind::wrong_result;
        toolchain::add_warnings(result_, unoptimised.object.warnings, wrong);
    }

private:
    struct Built {
        toolchain::Object object;
        toolchain::Executable executable;
        std::string card_problem{};  // Why the object has no code for the card.
    };

    std::launch ahead() const { return request_.compiles_ahead ? std::launch::async : std::launch::deferred; }

    bool is_worth_timing() const {
        return request_.times_slow_answers && answer_.exercise.slow_starter &&
               result_.findings.front().kind() == report::Kind::rule;
    }

    toolchain::Linkage linkage(toolchain::Runtime runtime, const toolchain::Object& object) const {
        const book::Exercise& exercise = answer_.exercise;
        return {.runtime = runtime,
                .objects = {object.path},
                .check = check_.get(),
                .mex_function = exercise.is_mex ? exercise.name : "",
                .resources = object.resources};
    }

    Built build(toolchain::Purpose purpose, const std::stop_token& stop) const {
        const fs::path chapter = answer_.exercise.folder();
        const bool for_gpu = purpose == toolchain::Purpose::measure && judge_.gpu().usable();
        toolchain::Compilation compilation{.purpose = purpose,
                                           .cards = for_gpu ? judge_.gpu().architectures : std::vector<int>{},
                                           .header_folders = {chapter, chapter.parent_path()},
                                           .nvcc_flags = {"-std=c++20"},
                                           .host_flags = {"-I", chapter, "-I", chapter.parent_path()}};
        // Not always, because the flag doubles the time that a small file takes to compile.
        if (toolchain::may_have_device_lambda(source_))
            compilation.nvcc_flags.emplace_back("--extended-lambda");
        if (answer_.exercise.is_mex) append(compilation.host_flags, toolchain::mex_flags());
        toolchain::Object object;
        std::string card_problem;
        try {
            object = toolchain::compile(toolchain_, source_, compilation, stop);
        } catch (const toolchain::Mistake& mistake) {
            if (compilation.cards.empty()) throw;
            compilation.cards.clear();
            object = toolchain::compile(toolchain_, source_, compilation, stop);
            const std::string& said = mistake.finding.message;
            card_problem =
                "This answer uses something that the card lacks. " + said.substr(0, said.find('\n'));
        }
        toolchain::Executable executable =
            toolchain::link(toolchain_, linkage(toolchain::Runtime::simulator, object), stop);
        return {std::move(object), std::move(executable), std::move(card_problem)};
    }

    // Runs the check and takes in what it found. Returns why the run decides nothing, if so.
    std::optional<report::NotJudged> perform(const Run& run, const toolchain::Executable& executable) {
        answer_.on_stage(run.stage);
        const bool on_gpu = executable.runtime == toolchain::Runtime::gpu;
        const int seconds = request_.cpu_seconds * (on_gpu ? gpu_per_simulator_second : 1);
        Command command{
            .environment = {{"WARPBOOK_RUN", run.name},
                            {simulator::settings::mode, run.simulator_mode},
                            {"WARPBOOK_GPU_FOLLOWS", &run == &count && judge_.gpu().usable() ? "1" : ""},
                            {report::diagram_variable, request_.diagrams ? "1" : ""},
                            {report::yardsticks_variable, yardsticks_},
                            {"WARPBOOK_NO_LARGE_CASE", has_room_for_large_case(request_) ? "" : "1"},
                            {"WARPBOOK_MATRIX", request_.matrix},
                            {pictures::pixels_variable, request_.picture_pixels},
                            {pictures::name_variable, request_.picture_name},
                            {"WARPBOOK_OUTPUT", request_.output_folder}},
            .folder = executable.folder.path(),
            .limits = {seconds, seconds * (on_gpu ? 2 : wall_per_cpu_second), most_output_bytes},
            .kept_bytes = kept_output_bytes};
        if (!request_.seed.empty()) command.environment.emplace_back("WARPBOOK_SEED", request_.seed);
        const std::string verdict_token = new_verdict_token();
        command.environment.emplace_back(report::verdict_token_variable, verdict_token);
        toolchain::Transcript transcript =
            toolchain::execute(toolchain_, executable, command, ready_made_headers(answer_.exercise));
        for (report::Finding& finding : transcript.findings) add_clues(finding, answer_.exercise);
        if (transcript.finished && transcript.finished->verdict_token != verdict_token)
            transcript.finished.reset();

        for (const report::Remark& remark : transcript.remarks) add_remark(remark);
        result_.timings.insert(result_.timings.end(), transcript.timings.begin(), transcript.timings.end());
        if (&run == &detect) result_.pictures = transcript.pictures;
        if (&run == &count) result_.counters = transcript.counters;
        result_.findings = findings_in(transcript, command.limits);
        if (request_.diagrams && transcript.diagram) add_diagram(run, std::move(*transcript.diagram));
        if (&run == &detect || !result_.findings.empty()) result_.output = transcript.outcome.output;

        if (!result_.findings.empty()) {
            if (on_gpu) result_.findings[0].message += "\nThis happened on the GPU, not in the simulator.";
            return std::nullopt;
        }
        if (transcript.not_judged) return transcript.not_judged;
        if (transcript.finished && transcript.finished->cases_run > 0) return std::nullopt;
        return report::NotJudged{.reason = "The check ran no test case."};
    }

    // Costs are those of optimised code, as the rules' are. The rest follows the source more closely in the
    // first run, which is therefore kept unless the second has a wrong result or a mistake to show.
    void add_diagram(const Run& run, report::Diagram diagram) {
        if (&run == &detect || !result_.diagram) {
            result_.diagram = std::move(diagram);
            return;
        }
        result_.diagram->costs = std::move(diagram.costs);
        if (result_.findings.empty() || result_.findings.front().kind() == report::Kind::rule) return;
        result_.diagram->threads = std::move(diagram.threads);
        result_.diagram->wrong_cells = std::move(diagram.wrong_cells);
    }

    std::vector<report::Finding> findings_in(const toolchain::Transcript& transcript,
                                             const Limits& limits) const {
        if (!transcript.findings.empty() || transcript.not_judged) return transcript.findings;
        const Outcome& outcome = transcript.outcome;
        // In Octave the check speaks before the answer is even loaded.
        const bool failed_to_load = answer_.exercise.is_mex || contains(outcome.output.text, "/program: ");
        if (failed_to_load && outcome.channel.empty()) {
            throw Error("The check could not be started. " + installation().repair_advice() +
                        " The system says:\n    " + outcome.output.text.substr(0, 400));
        }
        std::optional<report::Finding> finding = toolchain::fatal_finding(outcome, limits);
        if (!finding && !transcript.finished)
            finding = early_exit(source_, outcome.exit_code, outcome.output.text);
        if (!finding) return {};
        finding->input = transcript.last_input;
        return {*finding};
    }

    bool simulate(const Run& run, const toolchain::Executable& executable) {
        result_.not_judged = perform(run, executable);
        return result_.findings.empty() && !result_.not_judged;
    }

    // A GPU that cannot be used leaves the simulator's verdict standing, unless one was asked for.
    void use_gpu(const Task<Built>& optimised) {
        const toolchain::Gpu& gpu = judge_.gpu();
        if (gpu.state == toolchain::Gpu::State::absent && request_.device != Device::gpu) return;
        std::optional<report::NotJudged> problem = report::NotJudged{.reason = gpu.problem};
        bool insists = request_.device == Device::gpu;
        if (gpu.usable()) {
            const Built& built = optimised.get();
            if (built.card_problem.empty()) problem = run_on_gpu(built.object);
            if (const std::optional<std::string> limit = card_limit(built)) {
                problem = {.reason = *limit};
                result_.findings.clear();
                insists = insists && !request_.excuses_card;
            }
        }
        if (!problem) {
            if (result_.not_judged && result_.findings.empty()) {
                add_remark(
                    {.text = "The result on the GPU is right, but a pass needs the simulator's checks too."});
            }
        } else if (insists && !result_.not_judged) {
            result_.not_judged = {problem->where, "The GPU cannot be used. " + problem->reason};
        } else {
            add_remark({.text = "The GPU was not used, so this verdict is the simulator's alone. " +
                                problem->reason});
        }
    }

    std::optional<std::string> card_limit(const Built& built) const {
        if (!built.card_problem.empty()) return built.card_problem;
        return result_.findings.empty() ? std::nullopt : card_limit_behind(result_.findings[0], judge_.gpu());
    }

    std::optional<report::NotJudged> run_on_gpu(const toolchain::Object& object) {
        try {
            answer_.on_stage("compiling the yardsticks");
            yardsticks_ = compile_yardsticks(check_sources(answer_.exercise), judge_.gpu());
            const toolchain::Executable executable =
                toolchain::link(toolchain_, linkage(toolchain::Runtime::gpu, object));
            answer_.on_stage("waiting for the GPU");
            job_.wait_to_time();
            const Descriptor turn = lock_file(toolchain_.gpu_lock);
            return perform(measure, executable);
        } catch (const std::runtime_error& error) {
            // The answer has linked against the simulator, so even a link error is the toolkit's.
            return report::NotJudged{.reason = error.what()};
        }
    }

    // Every run makes the same remarks.
    void add_remark(const report::Remark& remark) {
        const auto is_same = [&](const report::Remark& other) { return other.text == remark.text; };
        if (std::ranges::none_of(result_.remarks, is_same)) result_.remarks.push_back(remark);
    }

    TimingBarrier::Job job_;
    const Judge& judge_;
    const Request& request_;
    const toolchain::Toolchain& toolchain_;
    const Answer& answer_;
    const toolchain::Source& source_;
    report::Result& result_;
    Task<CompiledCheck> check_;
    fs::path yardsticks_;
};

}  // namespace

void run_answer(const Judge& judge, const toolchain::Toolchain& toolchain, const Answer& answer,
                const toolchain::Source& source, report::Result& result) {
    JudgingRun(judge, toolchain, answer, source, result).perform_all();
}

}  // namespace warpbook::judge
