#include "grader/judging/slurm.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <regex>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/interrupt.hpp"
#include "base/strings.hpp"
#include "grader/judging/progress_meter.hpp"

namespace warpbook::grader {
namespace {

using Json = nlohmann::json;
using Tasks = std::vector<std::vector<PendingAnswer>>;

constexpr int plan_format = 2;

fs::path slurm_folder(const Store& store) {
    return store.folder() / "slurm";
}

// Present from just before a job is submitted until it is known to be over.
fs::path plan_file(const Store& store) {
    return slurm_folder(store) / "plan.json";
}

fs::path task_file(const Store& store, std::size_t task, const char* extension) {
    return slurm_folder(store) / fmt::format("task-{}.{}", task, extension);
}

// The job is known by a name, which unlike its number is settled before it is submitted.
std::string job_name(const Store& store) {
    return "warpbook-" + digest_of(store.folder().native());
}

Outcome ask_slurm(const Arguments& arguments) {
    return run_process({.arguments = arguments, .limits = {.wall_seconds = 120}});
}

// The clusters that the job was sent to, if not the local one.
fs::path clusters_file(const Store& store) {
    return slurm_folder(store) / "clusters";
}

std::string clusters_in(const Arguments& flags) {
    static const std::regex flag(R"((?:^|\n)(?:--clusters?[=\n]|-M\n?)([^\n]+))");
    const std::string all = joined(flags, "\n");
    std::smatch parts;
    return std::regex_search(all, parts, flag) ? parts[1] : variable("SBATCH_CLUSTERS");
}

Arguments about_job(Arguments command, const Store& store) {
    command.push_back("--name=" + job_name(store));
    if (const std::string clusters = read_file(clusters_file(store)).value_or(""); !clusters.empty())
        command.push_back("--clusters=" + clusters);
    return command;
}

std::size_t most_tasks(const std::string& clusters) {
    Arguments command{"scontrol", "show", "config"};
    if (!clusters.empty())
        command.insert(command.begin() + 1, "--clusters=" + clusters.substr(0, clusters.find(',')));
    const std::string settings = ask_slurm(command).output.text;
    const std::size_t at = settings.find('=', settings.find("\nMaxArraySize"));
    const long most = at == nowhere ? 0 : std::atol(settings.c_str() + at + 1);
    return std::clamp<std::size_t>(most > 0 ? most : 1000, 1, 1000);
}

Tasks share_out(const std::vector<PendingAnswer>& cases, std::size_t most) {
    Tasks tasks;
    std::size_t uploads = 0;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        if (index == 0 || cases[index].upload != cases[index - 1].upload) ++uploads;
        tasks.resize(std::min(uploads, most));
        tasks[(uploads - 1) % most].push_back(cases[index]);
    }
    return tasks;
}

void write_plan(const Tasks& tasks, const Conditions& conditions, const Store& store) {
    for (std::size_t task = 0; task < tasks.size(); ++task) {
        Json cases = Json::array();
        for (const PendingAnswer& one : tasks[task])
            cases.push_back({one.upload, one.exercise->id(), one.key, one.companions});
        write_file(task_file(store, task, "json"), cases.dump());
    }
    const Confinement::Options& confinement = conditions.confinement;
    const Json plan{{"format", plan_format},
                    {"book", tasks.at(0).at(0).exercise->root},
                    {"seed", conditions.request.seed},
                    {"on_gpu", conditions.on_gpu()},
                    {"excuses_card", conditions.request.excuses_card},
                    {"each_case", conditions.request.each_case},
                    {"cpu_seconds", conditions.request.cpu_seconds},
                    {"confines", confinement.confines},
                    {"memory_mib", confinement.memory_mib},
                    {"tools", confinement.tools},
                    {"hidden", confinement.hidden}};
    write_file(plan_file(store), plan.dump());
}

Conditions conditions_in(const Json& plan) {
    return {.request = {.device = plan.at("on_gpu") ? judge::Device::gpu : judge::Device::simulator,
                        .excuses_card = plan.at("excuses_card"),
                        .cpu_seconds = plan.at("cpu_seconds"),
                        .seed = plan.at("seed"),
                        .compiles_ahead = false,
                        .hidden_cases = true,
                        .each_case = plan.at("each_case")},
            .confinement = {.confines = plan.at("confines"),
                            .memory_mib = plan.at("memory_mib"),
                            .tools = plan.at("tools").get<std::vector<fs::path>>(),
                            .hidden = plan.at("hidden").get<std::vector<fs::path>>()}};
}

// Returns false if the cluster might take fewer tasks: each counts against MaxSubmitJobs.
bool submit(std::size_t tasks, const Conditions& conditions, const Store& store,
            const ArrayOptions& options) {
    // Paths reach the task as arguments, so no shell reads them.
    const fs::path script = slurm_folder(store) / "task.sh";
    write_file(script, "#!/bin/sh\nexec \"$@\"\n");

    Arguments arguments{"sbatch", "--parsable", "--ntasks=1"};
    const auto asks_for_gpu = [](const std::string& flag) {
        return flag.starts_with("--gres") || flag.starts_with("--gpus") || flag.starts_with("-G");
    };
    if (conditions.on_gpu() && std::ranges::none_of(options.sbatch, asks_for_gpu))
        arguments.emplace_back("--gres=gpu:1");
    append(arguments, options.sbatch);
    append(arguments,
           {fmt::format("--array=0-{}{}", tasks - 1,
                        options.at_once > 0 ? fmt::format("%{}", options.at_once) : ""),
            "--job-name=" + job_name(store), "--chdir=" + slurm_folder(store).string(),
            "--output=" + replaced(slurm_folder(store), "%", "%%") + "/task-%a.log", script,
            installation().command(), "grade", "--slurm-task", "--out", store.folder().parent_path()});
    const Outcome outcome = ask_slurm(arguments);
    const std::string& said = outcome.output.text;
    if (outcome.exit_code == 0) {
        static const std::regex job_and_cluster(R"((?:^|\n)\d+;(\S+))");
        if (std::smatch parts;
            std::regex_search(said, parts, job_and_cluster) && !clusters_in(options.sbatch).empty())
            write_file(clusters_file(store), parts.str(1));
        return true;
    }
    fs::remove(plan_file(store));
    if (tasks > 1 &&
        (contains(said, "MaxSubmit") || contains(said, "GrpSubmit") || contains(said, "job submit limit")))
        return false;
    throw Error("Slurm refused the job. " + std::string(trimmed(outcome.output.text)) +
                "\nPass what your cluster needs with --sbatch, as in --sbatch=--partition=gpu.");
}

// Asks less and less often, since a cluster's controller has others to serve.
void wait_for_job(const Store& store, const std::function<void()>& meanwhile) {
    constexpr int most_failures = 10;
    int failures = 0;
    for (int milliseconds = 1000;; milliseconds = std::min(milliseconds * 5 / 4, 30'000)) {
        const Outcome queue =
            ask_slurm(about_job({"squeue", "--noheader", "--all", "--format=job %i"}, store));
        failures = queue.exit_code == 0 ? 0 : failures + 1;
        if (failures == most_failures) {
            throw Error("Slurm does not answer. The job may go on: run the same command again later. " +
                        queue.output.text);
        }
        if (failures == 0 && !contains("\n" + queue.output.text, "\njob ")) break;
        for (int waited = 0; waited < milliseconds; waited += 100) pause_for(100);
        meanwhile();
    }
    fs::remove(plan_file(store));
}

}  // namespace

void judge_on_slurm(const std::vector<PendingAnswer>& cases, const Conditions& conditions, const Store& store,
                    const ArrayOptions& options) {
    const std::string clusters = clusters_in(options.sbatch);
    Tasks tasks = share_out(cases, most_tasks(clusters));
    std::vector<PendingAnswer> waiting = cases;
    ProgressMeter progress(cases.size());
    const auto count_verdicts = [&] {
        progress.advance(
            std::erase_if(waiting, [&](const PendingAnswer& one) { return store.load(one).has_value(); }));
    };
    try {
        for (;; tasks = share_out(cases, tasks.size() / 2)) {
            fs::remove_all(slurm_folder(store));
            write_file(clusters_file(store), clusters);
            write_plan(tasks, conditions, store);
            if (submit(tasks.size(), conditions, store, options)) break;
        }
        wait_for_job(store, count_verdicts);
    } catch (const Interrupted&) {
        run_process({.arguments = about_job({"scancel"}, store),
                     .limits = {.wall_seconds = 30},
                     .despite_interrupt = true});
        throw;
    }

    for (std::size_t task = 0; task < tasks.size(); ++task) {
        for (const PendingAnswer& one : tasks[task]) {
            if (store.load(one)) continue;
            store.save(
                one,
                unjudged(
                    *one.exercise,
                    fmt::format("Its Slurm task ended without a verdict. The log is .work/slurm/task-{}.log.",
                                task)));
        }
    }
}

void wait_for_earlier_job(const Store& store) {
    if (!fs::exists(plan_file(store))) return;
    const report::StatusLine status_line("Waiting for the Slurm job of an earlier run, " + job_name(store));
    try {
        wait_for_job(store, [] {});
    } catch (const Error& error) {
        throw Error(fmt::format("{}\nIf no job of an earlier run is left, remove {}.", error.what(),
                                shown(plan_file(store))));
    }
}

void run_slurm_task(const fs::path& out) {
    const char* number = std::getenv("SLURM_ARRAY_TASK_ID");
    if (number == nullptr) throw Error("--slurm-task is for the job that --slurm submits.");
    const Store store(out);
    const Json plan = Json::parse(read_file(plan_file(store)).value_or(""), nullptr, false);
    if (!plan.is_object() || plan.value("format", 0) != plan_format)
        throw Error("Cannot read " + shown(plan_file(store)) + ".");

    const book::Book book = book::read_book(plan.at("book").get<fs::path>());
    std::vector<PendingAnswer> cases;
    for (const Json& one :
         Json::parse(read_file(task_file(store, std::atol(number), "json")).value_or("[]"))) {
        cases.push_back({one.at(0), &book.find_one(one.at(1)), one.at(2), one.at(3)});
    }
    std::erase_if(cases,
                  [&](const PendingAnswer& one) { return store.load(one).has_value(); });  // It was requeued.
    if (cases.empty()) return;

    // Slurm gives each task a GPU to itself.
    const ScratchFolder own(store.scratch());
    std::optional<ConfinedJudge> confined_judge;
    std::string trouble;
    try {
        confined_judge.emplace(conditions_in(plan), store, cases, own.path() / "gpu.lock", 1);
    } catch (const Error& error) {
        trouble = error.what();
    }
    for (const PendingAnswer& one : cases)
        store.save(one,
                   confined_judge ? confined_judge->judge_answer(one) : unjudged(*one.exercise, trouble));
}

}  // namespace warpbook::grader
