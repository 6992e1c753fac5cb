#include "grader/judging/confined_judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/parallel.hpp"
#include "base/strings.hpp"
#include "book/starter.hpp"
#include "grader/intake/answer_finder.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/mex/octave.hpp"
#include "toolchain/mex/support.hpp"
#include "toolchain/pytorch/pytorch.hpp"

namespace warpbook::grader {
namespace {

using book::Exercise;

// All that an answer is built from and run with, besides the compilers. The chapter's .cu files are not among
// it, since the instructor may have solved them.
std::vector<fs::path> files_for(const Exercise& exercise, judge::CompiledCheck check) {
    std::ranges::move(headers_for(exercise), std::back_inserter(check));
    if (exercise.is_operator) {
        check.push_back(toolchain::compile_shim());
        std::ranges::move(toolchain::pytorch_support_files(), std::back_inserter(check));
    }
    if (!exercise.is_mex) return check;
    const toolchain::MexSupport support = toolchain::compile_mex_support();
    check.insert(check.end(), {support.library, support.gateway, support.check_bridge});
    std::ranges::move(toolchain::mex_support_files(), std::back_inserter(check));
    return check;
}

// Those of the interpreter that runs the answer, if one does.
std::vector<fs::path> interpreter_paths(const Exercise& exercise) {
    std::vector<fs::path> folders;
    const auto add = [&](const fs::path& prefix, const char* own_part) {
        for (const char* part : {"bin", "include", "lib", "lib64", "libexec", own_part})
            folders.push_back(prefix / part);
    };
    if (const auto octave = exercise.is_mex ? toolchain::find_octave() : std::nullopt)
        add(octave->prefix, "share/octave");
    for (const toolchain::Runtime runtime : {toolchain::Runtime::simulator, toolchain::Runtime::gpu}) {
        const auto pytorch = exercise.is_operator ? toolchain::find_pytorch(runtime) : std::nullopt;
        if (!pytorch) continue;
        for (const fs::path& prefix : pytorch->prefixes) add(prefix, "pyvenv.cfg");
        folders.insert(folders.end(), {pytorch->folder.parent_path(), pytorch->python});
    }
    return folders;
}

std::vector<fs::path> headers_in(const fs::path& folder) {
    std::vector<fs::path> headers;
    std::copy_if(fs::directory_iterator(folder), {}, std::back_inserter(headers), is_header);
    return headers;
}

// By content, so that building again changes nothing.
std::string digest_of_files(const std::vector<fs::path>& files) {
    std::string digests;
    for (const fs::path& file : files) digests += digest_of(read_file(file).value_or(""));
    return digests;
}

judge::Request request_under(const Conditions& conditions) {
    judge::Request request = conditions.request;
    request.memory_mib = conditions.confinement.memory_mib;
    return request;
}

std::string cause_of(const report::Result& result) {
    if (result.findings.empty()) return result.not_judged ? result.not_judged->reason : "It passes.";
    const report::Finding& finding = result.findings[0];
    return finding.title + (finding.input.empty() ? "" : ", with " + finding.input) + ": " + finding.message;
}

// A result goes to the student, who has no use for the instructor's folders.
report::Result without_folders(const report::Result& result, const std::vector<fs::path>& folders) {
    std::string text = report::stored_text(result);
    for (const fs::path& folder : folders) {
        for (const fs::path& spelling : {folder, fs::path(shown(folder))}) {
            if (spelling.has_parent_path()) text = replaced(text, (spelling / "").native(), "");
        }
    }
    return report::read_stored(text).value_or(result);
}

}  // namespace

void compile_checks(const std::vector<const Exercise*>& exercises) {
    for_each_in_parallel(exercises.size(), [&](std::size_t index) {
        judge::compile_check(judge::check_sources(*exercises[index]));
        judge::compile_hidden_check(*exercises[index]);
    });
}

std::string digest_of_conditions(const Conditions& conditions, const Exercise& exercise) {
    const Installation& tool = installation();
    static const std::string libraries = digest_of_files({tool.simulator(), tool.harness()});
    std::string state =
        fmt::format("{} {} {} {} {} {} {} {} {} {}", tool.version, libraries,
                    toolchain::compilers().cuda_version, toolchain::compilers().host_compiler.string(),
                    conditions.on_gpu(), conditions.request.cpu_seconds, conditions.confinement.confines,
                    conditions.confinement.memory_mib, exercise.speed.value_or(0), conditions.request.seed);
    if (conditions.on_gpu() && !conditions.request.excuses_card) state += " without excuses";
    if (exercise.is_mex) state += toolchain::find_octave().value_or(toolchain::Octave{}).version;
    if (exercise.is_operator) state += toolchain::required_pytorch(toolchain::Runtime::simulator).version;
    const judge::CheckSources sources = judge::check_sources(exercise);
    std::vector<fs::path> files = files_for(exercise, judge::compile_check(sources));
    std::ranges::move(judge::compile_hidden_check(exercise), std::back_inserter(files));
    if (conditions.on_gpu()) files.push_back(sources.file.parent_path() / "yardsticks.cu");
    return digest_of(state + digest_of_files(files));
}

report::Result unjudged(const Exercise& exercise, const std::string& reason) {
    return {.exercise = exercise.id(),
            .file = exercise.name + ".cu",
            .not_judged = report::NotJudged{.reason = reason}};
}

ConfinedJudge::ConfinedJudge(const Conditions& conditions, const Store& store,
                             const std::vector<PendingAnswer>& cases, fs::path gpu_lock, std::size_t jobs)
    : store_(store),
      confinement_(conditions.confinement),
      judge_(request_under(conditions)),
      gpu_lock_(std::move(gpu_lock)) {
    if (conditions.on_gpu() && !judge_.gpu().usable())
        throw Error("The GPU cannot be used. " + judge_.gpu().problem);

    std::vector<const Exercise*> exercises;
    for (const PendingAnswer& answer : cases) {
        if (compiled_.try_emplace(answer.exercise).second) exercises.push_back(answer.exercise);
    }
    const auto prepare = [&](std::size_t index) {
        const judge::CheckSources sources = judge::check_sources(*exercises[index]);
        const judge::CompiledCheck check = judge::compile_check(sources);
        compiled_.at(exercises[index]) = {
            check, judge::compile_hidden_check(*exercises[index]), files_for(*exercises[index], check),
            conditions.on_gpu() ? compile_yardsticks(sources, judge_.gpu()) : ""};
        test_self(*exercises[index]);
    };
    for_each_in_parallel(exercises.size(), prepare, jobs);
}

// The solution must pass. Without one, the starter must fare in the sandbox as it does outside.
void ConfinedJudge::test_self(const Exercise& exercise) const {
    const auto refuse = [&](const char* file, const char* fate, const report::Result& result) {
        throw Error(fmt::format(
            "Nobody was graded, because the {} of {} {} when it is judged as students' answers would be. {}\n"
            "To give `warpbook check` the same inputs, set WARPBOOK_SEED to the rubric's seed, or else to "
            "the text in the output folder's .work/seed.\n"
            "If it has no such trouble then, raise the limit that is named, or show the sandbox a "
            "missing folder with --tools. --on sim leaves the GPU out.",
            file, exercise.id(), fate, cause_of(result)));
    };
    if (fs::exists(exercise.solution())) {
        const report::Result result =
            judge_confined(exercise, exercise.solution(), headers_in(exercise.solution().parent_path()));
        if (!result.findings.empty() || result.not_judged) refuse("solution", "does not pass", result);
        return;
    }
    const ScratchFolder folder(store_.scratch());
    const fs::path file = folder.path() / exercise.file().filename();
    if (!write_starter(exercise, folder.path())) write_file(file, "// It defines nothing.\n");
    const report::Result inside = judge_confined(exercise, file);
    if (inside.status == report::Status::not_judged) refuse("starter", "gets no verdict", inside);
    if (inside.findings.empty()) return;
    // A check that gave its own verdict has been compiled, linked and run.
    const report::Kind kind = inside.findings[0].kind();
    if (kind != report::Kind::compile_error && kind != report::Kind::crash && kind != report::Kind::timeout)
        return;
    const report::Result outside =
        judge_.judge({.exercise = exercise, .file = file, .name = file.filename()}).result;
    if (outside.findings.empty() || outside.findings[0].cause != inside.findings[0].cause)
        refuse("starter", "gets another verdict", inside);
}

report::Result ConfinedJudge::judge_confined(const Exercise& exercise, const fs::path& file,
                                             const std::vector<fs::path>& own_headers) const {
    const Installation& tool = installation();
    const CompiledParts& parts = compiled_.at(&exercise);
    // A cache of its own, which ends with it: nothing that one answer's commands wrote is read for another.
    const ScratchFolder cache(store_.scratch());

    std::vector<fs::path> readable = exercise.files(file);
    for (const std::vector<fs::path>* more : {&parts.readable, &own_headers})
        readable.insert(readable.end(), more->begin(), more->end());
    readable.insert(readable.end(), {tool.simulator(), tool.harness(), cache.path() / "objects"});
    std::ranges::move(interpreter_paths(exercise), std::back_inserter(readable));
    const auto runner = [&](Command command, const fs::path& writable) {
        std::vector<fs::path> all = readable;
        if (command.uses_gpu) all.push_back(parts.yardsticks);
        // Only their own link may read the hidden cases: what the other commands print goes to the student.
        std::ranges::copy_if(parts.hidden_check, std::back_inserter(all), [&](const fs::path& object) {
            return std::ranges::count(command.arguments, object.native()) > 0;
        });
        return confinement_.run(std::move(command), writable, all);
    };
    const judge::Answer answer{.exercise = exercise,
                               .file = file,
                               .name = file.filename(),
                               .check = parts.check,
                               .hidden_check = parts.hidden_check,
                               .own_headers = own_headers};
    return without_folders(
        judge_.judge(answer, {.cache = cache.path(), .runner = runner, .gpu_lock = gpu_lock_}).result,
        {file.parent_path(), cache.path(), tool.build_root, exercise.root});
}

report::Result ConfinedJudge::judge_answer(const PendingAnswer& answer) const {
    const fs::path file = answer_path(store_.answers(), answer.upload, *answer.exercise);
    std::vector<fs::path> files{file};
    for (const std::string& name : answer.companions) files.push_back(file.parent_path() / name);
    if (!std::ranges::all_of(files, [](const fs::path& one) { return fs::exists(one); }))
        return unjudged(*answer.exercise, "Its copy has gone from the work folder.");
    // A program's own files come first among the companions.
    const auto program_files =
        static_cast<std::ptrdiff_t>(std::min(files.size(), 1 + answer.exercise->other_files.size()));
    return judge_confined(*answer.exercise, file, {files.begin() + program_files, files.end()});
}

}  // namespace warpbook::grader
