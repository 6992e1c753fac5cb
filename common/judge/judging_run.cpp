#include "judge/judging_run.hpp"

#include <algorithm>
#include <array>

#include "base/task.hpp"
#include "judge/answer_build.hpp"
#include "judge/card_limits.hpp"
#include "judge/check_run.hpp"
#include "judge/speed/estimates.hpp"
#include "toolchain/code.hpp"
#include "toolchain/pytorch/pytorch.hpp"

namespace warpbook::judge {
namespace {

using toolchain::Executable;
using toolchain::Transcript;

// In the order of Run.
constexpr std::array stages{"looking for mistakes", "counting memory accesses", "timing on the GPU"};

constexpr int most_test_cases = 1000;

bool decides(const Transcript& transcript) {
    return !transcript.findings.empty() || transcript.not_judged;
}

// The work on one answer.
class JudgingRun {
public:
    JudgingRun(const Judge& judge, const toolchain::Toolchain& toolchain, const Answer& answer,
               const std::vector<toolchain::Source>& sources, report::Result& result)
        : job_(judge.timing_barrier()),
          judge_(judge),
          request_(judge.request()),
          toolchain_(toolchain),
          answer_(answer),
          sources_(sources),
          result_(result),
          runner_{request_, toolchain, answer.exercise, sources.at(0)},
          check_(
              [this](const std::stop_token& stop) {
                  if (answer_.exercise.is_operator) toolchain::compile_shim(stop);  // Beside the answer.
                  return answer_.check.empty() ? compile_check(check_sources(answer_.exercise), stop)
                                               : answer_.check;
              },
              ahead()),
          optimised_([this](const std::stop_token& stop) { return build(toolchain::Purpose::measure, stop); },
                     ahead()) {}

    void perform_all() {
        answer_.on_stage("compiling");
        const Built unoptimised = build(toolchain::Purpose::detect, {});
        if (unoptimised.executable.main_set_aside) {
            result_.remarks.push_back(
                {{sources_[0].name,
                  toolchain::find_function(sources_[0], "main").value_or(toolchain::Mention{}).line},
                 "Your main() was set aside, because the check has its own. "
                 "`warpbook run` runs a file with its own main()."});
        }

        runner_.gpu_follows = judge_.gpu().usable();
        if (request_.simulates && simulate(Run::detect, unoptimised.executable)) {
            start_estimate();
            simulate(Run::count, optimised_.get().executable);
        } else if (request_.profiles && breaks_only_a_rule()) {
            start_estimate();
        }
        // A broken rule says that every result was right.
        if (result_.findings.empty() ? !result_.not_judged : breaks_only_a_rule())
            try_hidden_cases(unoptimised.answer);
        if (result_.findings.empty() && !result_.hidden_case) {
            use_gpu();
        } else if (request_.times_slow_answers && answer_.exercise.slow_starter && breaks_only_a_rule()) {
            std::vector<report::Finding> breaches = std::exchange(result_.findings, {});
            use_gpu();
            if (result_.findings.empty()) result_.findings = std::move(breaches);
        }
        add_estimate();
        if (request_.each_case && !result_.findings.empty()) judge_each_case(unoptimised);

        const bool wrong =
            !result_.findings.empty() && result_.findings[0].kind() == report::Kind::wrong_result;
        toolchain::add_warnings(result_, unoptimised.answer.warnings(), wrong);
    }

private:
    struct Built {
        CompiledAnswer answer;
        Executable executable;
    };

    std::launch ahead() const { return request_.compiles_ahead ? std::launch::async : std::launch::deferred; }

    bool breaks_only_a_rule() const {
        return !result_.findings.empty() && result_.findings.front().kind() == report::Kind::rule;
    }

    // Beside the second run, which uses one core. With a GPU, only for a profile, and not while that is
    // timed.
    void start_estimate() {
        if (!request_.card || !(request_.profiles || (timed_test_ != 0 && !runner_.gpu_follows))) return;
        estimate_.emplace(
            [this](const std::stop_token& stop) {
                return run_estimate({runner_, check_.get(), timed_test_}, optimised_.get().executable, stop);
            },
            runner_.gpu_follows || timed_test_ == 0 ? std::launch::deferred : ahead());
    }

    // A profile is worth having of an answer that is right but slow.
    void add_estimate() {
        const bool is_right = result_.findings.empty() || (request_.profiles && breaks_only_a_rule());
        if (!estimate_ || !is_right || result_.not_judged || result_.hidden_case) return;
        if (timed_test_ == 0)
            return add_remark({.text = "There is no profile, since this exercise is not timed.",
                               .topic = report::estimate_topic});
        answer_.on_stage("estimating its time");
        try {
            add_estimates({runner_, check_.get(), timed_test_}, estimate_->get(), result_);
        } catch (const Error& error) {
            add_remark({.text = std::string("Its time on a GPU was not estimated. ") + error.what(),
                        .topic = report::estimate_topic});
        }
    }

    Executable link(const CompiledAnswer& answer, const CompiledCheck& check,
                    const std::stop_token& stop = {}) const {
        return toolchain::link(toolchain_,
                               answer.linkage(answer_.exercise, toolchain::Runtime::simulator, check), stop);
    }

    Built build(toolchain::Purpose purpose, const std::stop_token& stop) const {
        const bool for_gpu = purpose == toolchain::Purpose::measure && judge_.gpu().usable();
        CompiledAnswer answer =
            compile_answer(toolchain_, answer_.exercise, sources_, purpose,
                           for_gpu ? judge_.gpu().architectures : std::vector<int>{}, stop);
        Executable executable = link(answer, check_.get(), stop);
        return {std::move(answer), std::move(executable)};
    }

    // Runs the check and takes in what it found. Returns why the run decides nothing, if so.
    std::optional<report::NotJudged> perform(Run run, const Executable& executable) {
        answer_.on_stage(stages.at(static_cast<std::size_t>(run)));
        Transcript transcript = runner_.run(run, executable);
        for (const report::Remark& remark : transcript.remarks) add_remark(remark);
        result_.timings.insert(result_.timings.end(), transcript.timings.begin(), transcript.timings.end());
        if (run == Run::detect) result_.pictures = transcript.pictures;
        if (run == Run::count) result_.counters = transcript.counters;
        if (run == Run::detect) timed_test_ = transcript.timed_test;
        result_.findings = transcript.findings;
        failed_test_ = transcript.last_test.number;
        if (request_.diagrams && transcript.diagram) add_diagram(run, std::move(*transcript.diagram));
        if (run == Run::detect || !result_.findings.empty()) result_.output = transcript.outcome.output;

        if (decides(transcript) || (transcript.finished && transcript.finished->cases_run > 0))
            return transcript.not_judged;
        return report::NotJudged{.reason = "The check ran no test case."};
    }

    // Costs are those of optimised code, as the rules' are. The rest follows the source more closely in the
    // first run, which is therefore kept unless the second has a wrong result or a mistake to show.
    void add_diagram(Run run, report::Diagram diagram) {
        if (run == Run::detect || !result_.diagram) {
            result_.diagram = std::move(diagram);
            return;
        }
        result_.diagram->costs = std::move(diagram.costs);
        if (result_.findings.empty() || result_.findings.front().kind() == report::Kind::rule) return;
        result_.diagram->threads = std::move(diagram.threads);
        result_.diagram->wrong_cells = std::move(diagram.wrong_cells);
    }

    bool simulate(Run run, const Executable& executable) {
        result_.not_judged = perform(run, executable);
        return result_.findings.empty() && !result_.not_judged;
    }

    CompiledCheck hidden_check() const {
        if (!request_.hidden_cases) return {};
        return answer_.check.empty() ? compile_hidden_check(answer_.exercise) : answer_.hidden_check;
    }

    // Nothing that they print or remark is kept, since it could show their inputs.
    void try_hidden_cases(const CompiledAnswer& unoptimised) {
        const CompiledCheck check = hidden_check();
        if (check.empty()) return;
        answer_.on_stage("trying the hidden cases");
        Transcript transcript = run_alone().run(Run::detect, link(unoptimised, check));
        if (!decides(transcript))
            transcript = run_alone().run(Run::count, link(optimised_.get().answer, check));
        if (transcript.last_test.number == 0 && !decides(transcript))
            throw Error("The hidden check of " + answer_.exercise.id() + " has no test case.");
        const bool is_another_rule = breaks_only_a_rule() && !transcript.findings.empty() &&
                                     transcript.findings[0].kind() == report::Kind::rule;
        if (!decides(transcript) || is_another_rule) return;
        std::erase_if(result_.remarks, [](const report::Remark& remark) {
            return remark.topic == report::judged_sizes_topic;
        });
        result_.findings = transcript.findings;
        result_.not_judged = transcript.not_judged;
        result_.hidden_case = transcript.last_test.title;
        failed_test_ = transcript.last_test.number;
    }

    // For runs that no GPU run follows.
    CheckRunner run_alone() const {
        CheckRunner runner = runner_;
        runner.gpu_follows = false;
        return runner;
    }

    void judge_each_case(const Built& unoptimised) {
        answer_.on_stage("judging each case");
        add_cases(false, unoptimised.executable, optimised_.get().executable);
        if (const CompiledCheck check = hidden_check(); !check.empty())
            add_cases(true, link(unoptimised.answer, check), link(optimised_.get().answer, check));
    }

    void add_cases(bool are_hidden, const Executable& unoptimised, const Executable& optimised) {
        for (int number = 1; number <= most_test_cases; ++number) {
            Transcript transcript = run_alone().run(Run::detect, unoptimised, number);
            if (transcript.last_test.number != number) return;
            report::CaseVerdict verdict{transcript.last_test.title, are_hidden};
            // By itself it has other inputs, but it has failed all the same.
            if (number == failed_test_ && are_hidden == result_.hidden_case.has_value())
                transcript.findings = result_.findings;
            if (!decides(transcript)) transcript = run_alone().run(Run::count, optimised, number);
            if (!transcript.findings.empty()) {
                verdict.status = report::Status::failed;
                verdict.cause = transcript.findings[0].cause;
                verdict.input = transcript.findings[0].input;
            } else if (transcript.finished && !transcript.not_judged) {
                verdict.status = report::Status::passed;
                verdict.compares = transcript.finished->cases_run > 0;
            }
            result_.cases.push_back(std::move(verdict));
        }
    }

    // A GPU that cannot be used leaves the simulator's verdict standing, unless one was asked for.
    void use_gpu() {
        const toolchain::Gpu& gpu = judge_.gpu();
        if (gpu.state == toolchain::Gpu::State::absent && request_.device != Device::gpu) return;
        std::optional<report::NotJudged> problem = report::NotJudged{.reason = gpu.problem};
        bool insists = request_.device == Device::gpu;
        if (gpu.usable()) {
            const CompiledAnswer& built = optimised_.get().answer;
            if (built.card_problem.empty()) problem = run_on_gpu(built);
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

    std::optional<std::string> card_limit(const CompiledAnswer& built) const {
        if (!built.card_problem.empty()) return built.card_problem;
        return result_.findings.empty() ? std::nullopt : card_limit_behind(result_.findings[0], judge_.gpu());
    }

    std::optional<report::NotJudged> run_on_gpu(CompiledAnswer answer) {
        try {
            if (answer_.exercise.is_operator)
                answer = compile_operator_for_gpu(toolchain_, answer_.exercise, sources_,
                                                  judge_.gpu().architectures);
            answer_.on_stage("compiling the yardsticks");
            runner_.yardsticks = compile_yardsticks(check_sources(answer_.exercise), judge_.gpu());
            const Executable executable = toolchain::link(
                toolchain_, answer.linkage(answer_.exercise, toolchain::Runtime::gpu, check_.get()));
            answer_.on_stage("waiting for the GPU");
            job_.wait_to_time();
            const Descriptor turn = lock_file(toolchain_.gpu_lock);
            return perform(Run::measure, executable);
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
    const std::vector<toolchain::Source>& sources_;
    report::Result& result_;
    CheckRunner runner_;
    int failed_test_ = 0;
    int timed_test_ = 0;
    Task<CompiledCheck> check_;
    Task<Built> optimised_;
    std::optional<Task<Transcript>> estimate_;
};

}  // namespace

void run_answer(const Judge& judge, const toolchain::Toolchain& toolchain, const Answer& answer,
                const std::vector<toolchain::Source>& sources, report::Result& result) {
    JudgingRun(judge, toolchain, answer, sources, result).perform_all();
}

}  // namespace warpbook::judge
