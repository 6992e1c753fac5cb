#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <thread>
#include <vector>

namespace warpbook {

std::size_t usable_cores() {
    const char* chosen = std::getenv("WARPBOOK_JOBS");
    if (const long jobs = chosen != nullptr ? std::strtol(chosen, nullptr, 10) : 0; jobs > 0) return jobs;
    cpu_set_t cores;
    return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& job,
                          std::size_t at_once) {
    std::atomic<std::size_t> next = 0;
    std::vector<std::exception_ptr> failures(count);
    const auto work = [&] {
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                job(index);
            } catch (...) {
                failures[index] = std::current_exception();
                next = count;
            }
        }
    };
    {
        std::vector<std::jthread> others;
        while (others.size() + 1 < std::min(count, at_once)) others.emplace_back(work);
        work();
    }
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
}

}  // namespace warpbook
