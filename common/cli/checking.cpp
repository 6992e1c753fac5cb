#include "cli/checking.hpp"

#include <algorithm>
#include <mutex>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/parallel.hpp"
#include "judge/speed/cards.hpp"
#include "report/document/verdict.hpp"

namespace warpbook::cli {
namespace {

using report::Status;

judge::Request request_for(const CheckOptions& options, const Workbook* workbook) {
    judge::Request request = options.request;
    if (!options.skips_estimates) request.card = judge::card_named(options.card);
    request.output_folder =
        (workbook != nullptr ? workbook->state_folder() : installation().writable_folder()) / "output";
    return request;
}

}  // namespace

Checker::Checker(const CheckOptions& options, Workbook* workbook)
    : options_(options), workbook_(workbook), judge_(request_for(options, workbook)) {
    if (options.request.device != judge::Device::gpu || gpu().usable()) return;
    const std::string need = " needs a GPU that can be used. " + gpu().problem;
    throw Error(options.request.times_slow_answers
                    ? "Timing" + need + " `warpbook check` works without one."
                    : "--on gpu" + need + " Without that flag the simulator judges.");
}

std::vector<report::Result> Checker::check(const std::vector<AnswerFile>& entries, const Listener& listener) {
    const bool many = entries.size() > 1;
    StatusLine status_line("Checking");

    std::mutex mutex;
    std::vector<std::optional<judge::Judgement>> judgements(entries.size());
    std::vector<report::Result> results;
    for_each_in_parallel(entries.size(), [&](std::size_t index) {
        const auto& [exercise, file, is_starter] = entries[index];
        const std::string name = many ? "[" + std::to_string(index + 1) + "/" +
                                            std::to_string(entries.size()) + "] " + exercise->id()
                                      : exercise->id();
        const judge::Answer answer{
            .exercise = *exercise,
            .file = file,
            .name = shown(file),
            .may_be_starter = !options_.solution || is_starter,
            .on_stage = [&](const std::string& stage) { status_line.set(name + ": " + stage); }};
        judge::Judgement judgement = judge_.judge(answer);

        const std::lock_guard lock(mutex);
        if (listener) listener(index, judgement.result);
        judgements[index] = std::move(judgement);
        while (results.size() < entries.size()) {
            std::optional<judge::Judgement>& next = judgements[results.size()];
            if (!next) break;
            report::Document document = document_for(Stream::out);
            write(document, *entries[results.size()].exercise, *next, many);
            status_line.print(document);
            results.push_back(next->result);
        }
    });
    return results;
}

void Checker::write(report::Document& document, const Exercise& exercise, judge::Judgement& judgement,
                    bool one_of_many) {
    report::Result& result = judgement.result;
    const bool passed = result.status == Status::passed;
    if (workbook_ != nullptr && result.status != Status::not_judged) {
        const std::string problem = workbook_->record(exercise, judgement.fingerprint, passed);
        if (!problem.empty()) result.remarks.push_back({.text = "Your progress was not saved. " + problem});
    }

    // Among many, a line is enough for what needs no attention.
    if (one_of_many && (result.status == Status::not_started || (passed && options_.solution))) {
        const bool tuned = result.file.ends_with("_tuned.cu");
        document.heading(report::headline(result.status, result.exercise + (tuned ? " (tuned)" : "")),
                         passed              ? ""
                         : options_.solution ? "the starter"
                                             : "not started");
        return;
    }
    report::write_verdict(document, result,
                          {.progress = workbook_ != nullptr ? workbook_->tally() : result.file,
                           .task = exercise.summary,
                           .why = exercise.why,
                           .mistakes_page = shown(installation().mistakes_page())});
}

std::string Checker::advice_for(const Exercise& exercise, const report::Result& result) const {
    if (result.status == Status::passed) {
        const Exercise* next = workbook_->next_unfinished(options_.exercises.empty() ? nullptr : &exercise);
        if (next == nullptr) return all_done;
        const std::string chapter =
            next->opens_chapter ? "a new chapter, " + next->chapter_title + ". First " : "";
        const book::Route* route = workbook_->route();
        const bool ends_route =
            route != nullptr && route->includes(exercise) && workbook_->open_route() == nullptr;
        return (ends_route
                    ? "You have finished the route " + route->name + ". Well done! Choose another with " +
                          command_line("route") + ", or go on with the rest of the book.\n"
                    : "") +
               "Next: " + chapter + how_to_start(*next) + ". " + next->summary;
    }
    if (result.status == Status::not_judged) {
        return "Next: this is neither a pass nor a fail. If the set-up is at fault, " + goal_line("doctor") +
               " says how to mend it.";
    }
    if (!result.findings.empty() && result.findings.front().cause.id().starts_with("compile-error/file-")) {
        return "Next: save your code in that file, or get the starter back with " +
               command_line("reset " + exercise.name) + ".";
    }
    const bool is_current = &exercise == workbook_->next_unfinished();
    const std::string action =
        result.status == Status::not_started ? how_to_start(exercise) : "edit the file";
    if (options_.watching) return "Next: " + action + " and save.";
    return "Next: " + action + ", and run " +
           (is_current ? goal_line("check") : command_line("check " + exercise.name)) +
           " again. For a hint, run " +
           (is_current ? goal_line("hint") : command_line("hint " + exercise.name)) + ".";
}

void Checker::advise(const Exercise& exercise, const report::Result& result) const {
    if (workbook_ == nullptr) return;
    report::Document document = document_for(Stream::out);
    document.paragraph(advice_for(exercise, result));
    print(document);
}

}  // namespace warpbook::cli
