#include "grader/gathering.hpp"

#include <algorithm>

#include "base/unicode.hpp"
#include "grader/class_record/first_release.hpp"
#include "grader/intake/moodle_lateness.hpp"
#include "report/terminal/console.hpp"

namespace warpbook::grader {
namespace {

Terms terms_of(const GradeOptions& options) {
    const Conditions& conditions = options.conditions;
    return {options.rubric,
            options.output.gradebook.path(),
            options.output.column,
            options.only,
            conditions.request.device,
            conditions.request.cpu_seconds,
            conditions.confinement.memory_mib};
}

Person person_with(const std::string& id, const ClassList& list) {
    const auto row = std::ranges::find(list.rows, id, &ClassList::Row::id);
    return {id, row != list.rows.end() && !row->name.empty() ? row->name : id};
}

}  // namespace

void recall_terms(GradeOptions& options) {
    const std::optional<Terms> earlier = ClassRecord::terms_in(options.output.folder);
    if (!earlier) {
        if (options.only.empty() && options.rubric.empty())
            options.only = exercises_graded_in(options.output.folder);
        return;
    }
    const auto recall = [](auto& value, const auto& unset, const auto& recorded) {
        if (value == unset) value = recorded;
    };
    Conditions& conditions = options.conditions;
    const Terms unset = terms_of({});
    recall(options.rubric, unset.rubric, earlier->rubric);
    recall(options.only, unset.only, earlier->only);
    if (options.output.gradebook.empty()) options.output.gradebook = earlier->gradebook;
    recall(options.output.column, unset.column, earlier->column);
    recall(conditions.request.device, unset.device, earlier->device);
    recall(conditions.request.cpu_seconds, unset.cpu_seconds, earlier->cpu_seconds);
    recall(conditions.confinement.memory_mib, unset.memory_mib, earlier->memory_mib);
}

Gathering::Gathering(const GradeOptions& options, const Rubric& rubric, const Matcher& matcher,
                     const Store& store)
    : options_(options), rubric_(rubric), store_(store), record_(store, matcher.graded()) {
    const report::StatusLine status_line("Reading " + options.submissions.string());
    fs::remove_all(store.new_answers());
    intake_ = take_in({options.submissions, options.output.folder, !options.student.empty(),
                       options.output.gradebook, options.roster},
                      {matcher, store.new_answers(), {}});
    if (!options.student.empty()) {
        added_ = std::move(intake_.uploads.at(0));
        std::optional<Intake> recorded = record_.load();
        is_recorded_ = recorded.has_value();
        intake_ = recorded ? std::move(*recorded) : class_from_grades(store, rubric, terms_of(options));
    }
    listed_ = list_in_gradebook(options.output.gradebook, intake_.platform);
    if (added_) added_->people = {person_with(options.student, listed_)};
}

bool Gathering::has_times() const {
    return says_when(listed_);
}

Intake Gathering::keep() && {
    if (!added_) store_.keep_new_answers();
    if (!is_recorded_) record_.save(intake_, terms_of(options_));
    if (added_) record_.add(std::move(*added_), intake_);
    record_.apply_additions(intake_);
    if (options_.output.gradescope_root.empty()) add_overridden();
    add_moodle_lateness(intake_.uploads, listed_);
    return std::move(intake_);
}

// An override counts also for a student who handed in nothing.
void Gathering::add_overridden() {
    std::map<std::string, double> absent = rubric_.overrides;
    for (const Upload& upload : intake_.uploads) {
        for (const Person& person : upload.people) absent.erase(folded(person.id));
    }
    for (const auto& [id, points] : absent) {
        intake_.uploads.push_back(
            {.people = {person_with(id, listed_)}, .problem = "Nothing was handed in."});
        intake_.notes.push_back("No submission has the id " + id +
                                " from the rubric's [override], so it has a row of its own.");
    }
}

}  // namespace warpbook::grader
