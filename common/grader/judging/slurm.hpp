// Judging as a Slurm job array. Its tasks put their verdicts in the store, which all nodes must share.
#pragma once

#include <vector>

#include "grader/judging/confined_judge.hpp"

namespace warpbook::grader {

struct ArrayOptions {
    int at_once = 0;     // Tasks; 0 leaves it to the cluster.
    Arguments sbatch{};  // The instructor's own flags.
};

// A task for each upload, as far as the cluster allows. Afterwards each case has a verdict in the store, if
// only "not judged". Throws Error if the job is refused; an interrupt cancels it.
void judge_on_slurm(const std::vector<PendingAnswer>& cases, const Conditions& conditions, const Store& store,
                    const ArrayOptions& options);

// A run that was killed may have left its job at work in this store.
void wait_for_earlier_job(const Store& store);

// One task of that array.
void run_slurm_task(const fs::path& out);

}  // namespace warpbook::grader
