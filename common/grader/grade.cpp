#include "grader/grade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/words.hpp"
#include "grader/gathering.hpp"
#include "grader/judging/class_judging.hpp"
#include "report/terminal/console.hpp"

namespace warpbook::grader {
namespace {

Exercises exercises_of(const Rubric& rubric) {
    Exercises exercises;
    for (const Rubric::Item& item : rubric.items) exercises.push_back(&item.exercise);
    return exercises;
}

void build(const Exercises& exercises) {
    const report::StatusLine status_line("Compiling the checks");
    compile_checks(exercises);
}

// A student may hand in a whole book, whose checks must never be the ones that judge.
book::Book instructors_book(const fs::path& submissions) {
    const fs::path uploads = tidied(fs::weakly_canonical(fs::absolute(submissions)));
    const fs::path here = fs::current_path();
    return book::read_book(book::book_root(lies_in(here, uploads) ? uploads.parent_path() : here));
}

bool needs_gpu(const GradeOptions& options, const Rubric& rubric) {
    return options.conditions.on_gpu() || rubric.needs_gpu();
}

// Settled once for the whole class, so that no student is graded under other terms than the rest.
bool chooses_gpu(const GradeOptions& options, const Rubric& rubric, std::vector<std::string>& notes) {
    const bool needed = needs_gpu(options, rubric);
    const bool refused = options.conditions.request.device == judge::Device::simulator;
    if (needed && refused) throw Error("The rubric gives points for speed, which --on sim cannot measure.");
    // The machine that submits a job says nothing about those that run it.
    if (options.slurm || refused) return needed;
    const toolchain::Gpu gpu = toolchain::find_gpu();
    if (needed && !gpu.usable()) {
        throw Error((options.conditions.on_gpu()
                         ? "The GPU cannot be used. "
                         : "The rubric gives points for speed, and no GPU can be used. ") +
                    gpu.problem);
    }
    if (gpu.state == toolchain::Gpu::State::unusable) notes.push_back("The GPU was not used. " + gpu.problem);
    return gpu.usable();
}

Conditions conditions_for(const GradeOptions& options, const Rubric& rubric, const book::Book& book,
                          std::vector<std::string>& notes) {
    Conditions conditions = options.conditions;
    conditions.request.each_case = rubric.gives_partial_credit();
    conditions.request.device =
        chooses_gpu(options, rubric, notes) ? judge::Device::gpu : judge::Device::simulator;
    conditions.request.excuses_card = !needs_gpu(options, rubric);
    if (!conditions.confinement.confines) notes.emplace_back("Students' code ran unconfined.");
    for (fs::path& folder : conditions.confinement.tools) folder = fs::absolute(folder);
    const Installation& tools = installation();
    for (const fs::path& path :
         {book.root, tools.source_root, tools.build_root, options.submissions, options.rubric,
          options.output.folder, options.output.gradebook.path(), options.roster.path()}) {
        if (!path.empty()) conditions.confinement.hidden.push_back(fs::absolute(path));
    }
    return conditions;
}

void announce(const Intake& intake, const ClassJudging& judging, const Conditions& conditions) {
    constexpr std::array<const char*, 5> sources{"", " from Canvas", " from Moodle", " from Blackboard",
                                                 " from Gradescope"};
    std::string text = fmt::format("{}{}: {} to judge {}", counted(std::ssize(intake.uploads), "upload"),
                                   sources.at(static_cast<std::size_t>(intake.platform)),
                                   counted(static_cast<std::int64_t>(judging.pending()), "answer"),
                                   conditions.on_gpu() ? "on the GPU" : "in the simulator");
    if (judging.settled() > 0)
        text += ", " + grouped(static_cast<std::int64_t>(judging.settled())) + " judged before";
    report::say(text + ".", report::Stream::error);
}

// A fault of the machine usually hits many answers alike, and the instructor is the one to mend it.
void write_students(const ClassJudging& judging, Outputs& outputs) {
    std::map<std::string, int> reasons;
    judging.for_each_student([&](const Student& student) {
        outputs.add(student);
        for (const Attempt& attempt : student.attempts) {
            const report::Result& result = attempt.result;
            if (result.status == report::Status::not_judged && result.not_judged)
                ++reasons[result.not_judged->reason];
        }
    });
    if (reasons.empty()) return;
    const auto& [reason, count] =
        *std::ranges::max_element(reasons, {}, &decltype(reasons)::value_type::second);
    outputs.note(fmt::format("Why {} went unjudged: {}\nThe same command tries again.",
                             counted(count, "answer"), reason));
}

}  // namespace

int grade(GradeOptions options) {
    if (!options.student.empty()) recall_terms(options);
    const book::Book book = instructors_book(options.submissions);
    const Rubric rubric = read_rubric(options.rubric, book, options.only);
    const Exercises exercises = exercises_of(rubric);
    std::error_code ignored;
    if (!fs::exists(options.submissions, ignored))
        throw Error("There is no file or folder " + options.submissions.string() + ".");
    if (fs::equivalent(options.submissions, options.output.folder, ignored))
        throw Error("--out needs a folder of its own, not the submissions'.");
    std::vector<std::string> notes;
    Conditions conditions = conditions_for(options, rubric, book, notes);

    const Store store(options.output.folder);
    const Descriptor claim = store.claim();
    wait_for_earlier_job(store);
    fs::remove_all(store.scratch(), ignored);
    conditions.request.seed = rubric.seed.empty() ? store.private_seed() : rubric.seed;

    Gathering gathering(options, rubric, Matcher(book, exercises), store);
    Outputs outputs({gathering.platform(), rubric.exercises(), notes, gathering.has_times()}, rubric,
                    options.output);
    build(exercises);
    const Intake intake = std::move(gathering).keep();
    for (const std::string& note : intake.notes) outputs.note(note);

    const ClassJudging judging(intake.uploads, exercises, conditions, store);
    announce(intake, judging, conditions);
    if (options.stored_only) {
        judging.leave_unjudged("The autograder's time ran out before this answer's turn was over.");
    } else if (options.slurm) {
        judging.judge_on_slurm({options.jobs, options.sbatch});
    } else {
        judging.judge_here(options.jobs);
    }
    fs::remove_all(store.scratch(), ignored);

    write_students(judging, outputs);
    const Summary summary = outputs.close(report::Terminal::of(static_cast<int>(report::Stream::out)));
    fmt::print("{}", summary.text);
    return summary.complete ? 0 : 2;
}

int prepare(const GradeOptions& options) {
    const Rubric rubric = read_rubric(options.rubric, book::read_book(book::book_root()), options.only);
    build(exercises_of(rubric));
    return 0;
}

int bundle(const GradeOptions& options) {
    const book::Book book = book::read_book(book::book_root());
    const Rubric rubric = read_rubric(options.rubric, book, options.only);
    const std::string seed = rubric.seed.empty() ? Store(options.output.folder).private_seed() : "";
    report::say(
        write_gradescope_bundle(options.output.folder, book, rubric, {seed, options.gradescope_minutes}));
    return 0;
}

}  // namespace warpbook::grader
