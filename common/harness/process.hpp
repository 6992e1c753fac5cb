// Cases that go wrong on purpose, and what an answer prints.
#pragma once

#include <string>

#include "harness/session/work.hpp"
#include "report/record/finding.hpp"

namespace warpbook::harness {

using report::Kind;

// Runs `work` with findings of this kind allowed: the program goes on with the error that a GPU gives. Make
// the expectations about that error inside `work`, as it is cleared afterwards. Returns whether such a
// finding came up; on a GPU, where nobody can tell, true.
bool provoke(Kind kind, Work work);

// Runs `work` in a new process, for a fault inside a kernel, after which no CUDA call succeeds. The new
// process reaches this call by running the TEST_CASE again from its start.
void in_own_process(Work work);

// What `work` and its kernels wrote to standard output, or to standard error.
std::string printed(Work work);
std::string printed_to_stderr(Work work);

}  // namespace warpbook::harness
