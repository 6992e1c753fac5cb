#include "grader/judging/class_judging.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/interrupt.hpp"
#include "base/parallel.hpp"
#include "book/starter.hpp"
#include "grader/judging/progress_meter.hpp"

namespace warpbook::grader {
namespace {

using report::Status;

// nvcc takes about a gigabyte for a file that uses Thrust.
std::size_t usual_jobs() {
    const auto gigabytes =
        static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE) >> 30);
    return std::clamp<std::size_t>(gigabytes, 1, usable_cores());
}

}  // namespace

ClassJudging::ClassJudging(const std::vector<Upload>& uploads, Exercises exercises, Conditions conditions,
                           const Store& store)
    : uploads_(uploads), exercises_(std::move(exercises)), conditions_(std::move(conditions)), store_(store) {
    for (const book::Exercise* exercise : exercises_)
        condition_digests_.push_back(digest_of_conditions(conditions_, *exercise));
    for (std::size_t index = 0; conditions_.request.each_case && index < exercises_.size(); ++index)
        add_starter(index);
    pending_starters_ = pending_.size();
    std::set<std::pair<std::string_view, std::size_t>> seen;  // An added upload may split a group.
    for (const Upload& upload : uploads_) {
        throw_if_interrupted();
        for (const auto& [exercise, file] : upload.answers) {
            if (file.is_starter || !seen.emplace(file.folder, exercise).second) continue;
            PendingAnswer answer = pending_answer(exercise, file);
            if (is_settled(answer)) {
                ++settled_;
            } else {
                pending_.push_back(std::move(answer));
            }
        }
    }
}

PendingAnswer ClassJudging::pending_answer(std::size_t exercise, const ChosenFile& file) const {
    return {file.folder, exercises_[exercise], condition_digests_[exercise] + file.digest, file.companions};
}

// Forgets a verdict that will not do.
bool ClassJudging::is_settled(const PendingAnswer& answer) const {
    const std::optional<report::Result> earlier = store_.load(answer);
    if (!earlier) return false;
    const bool has_cases =
        !earlier->cases.empty() && !earlier->not_judged &&
        std::ranges::count(earlier->cases, Status::not_judged, &report::CaseVerdict::status) == 0;
    const bool needs_cases = conditions_.request.each_case && !earlier->findings.empty() &&
                             earlier->findings[0].kind() != report::Kind::compile_error;
    if (earlier->status != Status::not_judged && (has_cases || !needs_cases)) return true;
    store_.forget(answer);
    return false;
}

void ClassJudging::add_starter(std::size_t index) {
    const book::Exercise& exercise = *exercises_[index];
    const ChosenFile file{
        .digest = exercise.fingerprint, .folder = "=starter", .companions = exercise.other_files};
    if (!write_starter(exercise, answer_path(store_.answers(), file.folder, exercise).parent_path())) {
        throw Error("Partial credit is measured from the starter, but that of " + exercise.id() +
                    " has been changed in this copy of the book. Put it back, or grade in a copy from "
                    "`warpbook init`.");
    }
    starters_.push_back(pending_answer(index, file));
    if (!is_settled(starters_.back())) pending_.push_back(starters_.back());
}

void ClassJudging::judge_here(int jobs) const {
    if (pending_.empty()) return;
    const std::size_t at_once = jobs > 0 ? jobs : usual_jobs();
    std::optional<report::StatusLine> status_line(std::in_place,
                                                  "Testing the grader on the book's own files");
    const ConfinedJudge confined_judge(conditions_, store_, pending_, toolchain::Toolchain{}.gpu_lock,
                                       at_once);
    status_line.reset();
    ProgressMeter progress(pending());
    const auto judge = [&](std::size_t index) {
        store_.save(pending_[index], confined_judge.judge_answer(pending_[index]));
        if (index >= pending_starters_) progress.advance();
    };
    for_each_in_parallel(pending_.size(), judge, at_once);
}

void ClassJudging::judge_on_slurm(const ArrayOptions& options) const {
    if (!pending_.empty()) grader::judge_on_slurm(pending_, conditions_, store_, options);
}

void ClassJudging::leave_unjudged(const std::string& reason) const {
    for (const PendingAnswer& answer : pending_) store_.save(answer, unjudged(*answer.exercise, reason));
}

Attempt ClassJudging::attempt_of(const Upload& upload, std::size_t index) const {
    const book::Exercise& exercise = *exercises_[index];
    const report::Result nothing{
        .status = Status::not_started, .exercise = exercise.id(), .file = exercise.name + ".cu"};
    const auto chosen = upload.answers.find(index);
    if (chosen == upload.answers.end())
        return {.result = upload.fault.empty() ? nothing : unjudged(exercise, upload.fault)};

    const ChosenFile& file = chosen->second;
    Attempt attempt{.uploaded_as = file.uploaded_as,
                    .notes = file.notes,
                    .result = nothing,
                    .companions = file.companions};
    if (file.is_text) attempt.source = answer_path(store_.answers(), file.folder, exercise);
    if (!file.is_starter) {
        attempt.result = store_.load(pending_answer(index, file))
                             .value_or(unjudged(exercise, "Its verdict has gone from the work folder."));
    }
    return attempt;
}

void ClassJudging::for_each_student(const std::function<void(const Student&)>& take) const {
    std::map<std::string_view, std::pair<const Person*, const Upload*>> by_id;
    for (const Upload& upload : uploads_) {
        for (const Person& person : upload.people) by_id[person.id] = {&person, &upload};
    }
    std::vector<report::Result> starters;
    starters.reserve(starters_.size());
    for (const PendingAnswer& starter : starters_)
        starters.push_back(store_.load(starter).value_or(report::Result{}));

    for (const auto& [id, entry] : by_id) {
        throw_if_interrupted();
        const auto& [person, upload] = entry;
        Student student{.id = person->id,
                        .name = person->name,
                        .marked_late = upload->marked_late,
                        .submitted_at = person->submitted_at ? person->submitted_at : upload->submitted_at,
                        .days_late = person->days_late,
                        .group = upload->group,
                        .download_name = upload->download_name,
                        .problem = upload->problem,
                        .notes = upload->notes};
        for (std::size_t index = 0; index < exercises_.size(); ++index) {
            student.attempts.push_back(attempt_of(*upload, index));
            if (!starters.empty()) student.attempts.back().starter = &starters[index];
        }
        take(student);
    }
}

}  // namespace warpbook::grader
