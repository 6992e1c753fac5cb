// From a class's uploads to its students' records, judging only what the store lacks.
#pragma once

#include "grader/intake/intake.hpp"
#include "grader/judging/slurm.hpp"

namespace warpbook::grader {

class ClassJudging {
public:
    ClassJudging(const std::vector<Upload>& uploads, Exercises exercises, Conditions conditions,
                 const Store& store);

    // Answers that are new, have changed or were not judged last time; and those whose verdicts still hold.
    std::size_t pending() const { return pending_.size() - pending_starters_; }
    std::size_t settled() const { return settled_; }

    // With 0 jobs, as many as the cores and the memory allow.
    void judge_here(int jobs) const;
    void judge_on_slurm(const ArrayOptions& options) const;
    void leave_unjudged(const std::string& reason) const;

    // In the order of their ids. Only one student's verdicts are in memory at a time.
    void for_each_student(const std::function<void(const Student&)>& take) const;

private:
    PendingAnswer pending_answer(std::size_t exercise, const ChosenFile& file) const;
    bool is_settled(const PendingAnswer& answer) const;
    void add_starter(std::size_t exercise);
    Attempt attempt_of(const Upload& upload, std::size_t exercise) const;

    const std::vector<Upload>& uploads_;
    Exercises exercises_;
    Conditions conditions_;
    const Store& store_;
    std::vector<std::string> condition_digests_;  // For each exercise.
    std::vector<PendingAnswer> pending_;
    std::size_t settled_ = 0;
    std::vector<PendingAnswer> starters_;  // Partial credit is measured from them.
    std::size_t pending_starters_ = 0;
};

}  // namespace warpbook::grader
