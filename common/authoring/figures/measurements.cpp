#include "authoring/figures/measurements.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/strings.hpp"

namespace warpbook::figures {
namespace {

using report::Timing;
using report::Version;
using report::Versions;

const std::string& exercise_of(const Versions& versions) {
    return versions.back().result.exercise;
}

std::vector<std::string> each_once(const Version& version, std::string Timing::*member) {
    std::vector<std::string> values;
    for (const Timing& timing : version.result.timings) {
        if (std::ranges::count(values, timing.*member) == 0) values.push_back(timing.*member);
    }
    return values;
}

std::string machine_of(const report::Card& card) {
    return card.name + ", driver " + card.driver + ", CUDA " + card.toolkit;
}

void require_fit_to_publish(const report::BenchRun& run) {
    if (!contains(run.command, "--solution") || contains(run.command, "--matrix"))
        throw Error("The book's figures are from `warpbook bench --solution`, not from `" + run.command +
                    "`.");
    for (const std::string& sentence : impossible_ceilings(run.card)) throw Error(sentence);
    for (const Versions& versions : run.exercises) {
        for (const Version& version : versions) {
            for (const std::string& sentence : impossible_figures(version, run.card)) throw Error(sentence);
        }
    }
}

// A starter breaks its exercise's rules, but has timings only if its result was right.
bool went_wrong(const Version& version) {
    return version.headline() == nullptr ||
           (!is_starter(version) && version.result.status != report::Status::passed);
}

// Without the folders of the machine that measured.
std::string path_in_book(const Version& version) {
    using path = fs::path;
    return path(is_starter(version) ? "chapters" : "solutions") /
           path(version.result.exercise).parent_path() / path(version.result.file).filename();
}

}  // namespace

Measurements::Measurements(book::Book book, report::BenchRun run)
    : book_(std::move(book)), run_(std::move(run)) {
    for (Versions& versions : run_.exercises) {
        const auto exercise = std::ranges::find(book_.exercises, exercise_of(versions), &book::Exercise::id);
        if (exercise != book_.exercises.end() && !is_starter(versions.back()))
            versions.back().result.speed_target = exercise->speed;
    }
}

const report::BenchRun& Measurements::run() const {
    if (run_.exercises.empty()) throw NotMeasured("there are no measurements");
    return run_;
}

const Version& Measurements::version(const std::string& name) const {
    for (const Versions& versions : run_.exercises) {
        const auto found = std::ranges::find(versions, name, &Version::name);
        if (found != versions.end()) return *found;
    }
    throw NotMeasured("there are no timings of " + name);
}

double Measurements::ceiling(report::Resource resource) const {
    if (run_.card.ceilings[resource] <= 0)
        throw NotMeasured("there is no " + title_of(resource) + " ceiling");
    return run_.card.ceilings[resource];
}

std::vector<const Version*> Measurements::versions_of(const book::Exercise& exercise) const {
    std::vector<const Version*> found;
    const auto versions = std::ranges::find(run_.exercises, exercise.id(), exercise_of);
    if (versions == run_.exercises.end()) return found;
    for (const Version& version : *versions) found.push_back(&version);
    return found;
}

std::vector<const Version*> Measurements::solutions_in(const std::string& chapter) const {
    std::vector<const Version*> found;
    for (const book::Exercise& exercise : book_.exercises) {
        if (!exercise.chapter.starts_with(chapter)) continue;
        for (const Version* version : versions_of(exercise)) {
            if (!is_starter(*version)) found.push_back(version);
        }
    }
    return found;
}

std::string Measurements::speed_of(const Timing& timing, const Version& version) const {
    return speed_text(timing, version.declared, run_.card);
}

bool is_starter(const Version& version) {
    return version.name.ends_with("_starter");
}

std::vector<std::string> workloads_of(const Version& version) {
    return each_once(version, &Timing::workload);
}

std::vector<std::string> labels_of(const Version& version) {
    return each_once(version, &Timing::label);
}

const Timing* row_of(const Version& version, const std::string& workload, Timing::Role role) {
    for (const Timing& timing : version.result.timings) {
        if (timing.workload == workload && timing.role == role) return &timing;
    }
    return nullptr;
}

const Timing* row_of(const Version& version, const std::string& workload, const std::string& label) {
    for (const Timing& timing : version.result.timings) {
        if (timing.workload == workload && timing.label == label) return &timing;
    }
    return nullptr;
}

std::string break_even(const Version& version) {
    std::string first;
    for (const std::string& workload : workloads_of(version)) {
        const Timing* cpu = row_of(version, workload, Timing::Role::cpu_reference);
        const Timing* gpu = row_of(version, workload, Timing::Role::with_transfers);
        if (gpu == nullptr) gpu = row_of(version, workload, Timing::Role::kernel);
        if (cpu == nullptr || gpu == nullptr) continue;
        if (gpu->median_ms >= cpu->median_ms) {
            first.clear();
        } else if (first.empty()) {
            first = workload;
        }
    }
    return first;
}

void merge(report::BenchRun& earlier, report::BenchRun later) {
    require_fit_to_publish(later);
    if (earlier.command.empty()) {
        earlier.card = later.card;
        earlier.command = later.command;
    } else if (machine_of(earlier.card) != machine_of(later.card)) {
        throw Error("One run is from " + machine_of(earlier.card) + ", and another from " +
                    machine_of(later.card) + ". The book's figures are all from one machine.");
    } else if (!contains(earlier.command, later.command)) {
        earlier.command += "; " + later.command;
    }
    for (const report::Resource resource : report::all_resources) {
        double& best = earlier.card.ceilings[resource];
        best = std::max(best, later.card.ceilings[resource]);
    }
    for (Versions& versions : later.exercises) {
        std::erase_if(earlier.exercises,
                      [&](const Versions& old) { return exercise_of(old) == exercise_of(versions); });
        // If the best version failed, the target must not pass to a step.
        if (went_wrong(versions.back())) continue;
        std::erase_if(versions, went_wrong);
        for (Version& version : versions) version.result.file = path_in_book(version);
        earlier.exercises.push_back(std::move(versions));
    }
    std::ranges::stable_sort(earlier.exercises, {},
                             [](const Versions& versions) { return exercise_of(versions).substr(0, 2); });
}

}  // namespace warpbook::figures
