// Independent jobs on all cores.
#pragma once

#include <cstddef>
#include <functional>

namespace warpbook {

// WARPBOOK_JOBS, or else those that this process may use: on a cluster's node, fewer than the machine has.
std::size_t usable_cores();

// Calls `job` with 0, 1, ... count - 1, starting them in that order. After one has thrown no further job
// starts, and the exception of the earliest comes out here.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t index)>& job,
                          std::size_t at_once = usable_cores());

}  // namespace warpbook
