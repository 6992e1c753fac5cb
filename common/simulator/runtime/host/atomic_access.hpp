// An atomic of the host's, which may hand over to another host thread or meet a kernel's.
#pragma once

#include <cstddef>
#include <mutex>

#include "simulator/interface/activity.hpp"

namespace warpbook::simulator::runtime {

// Make the access while this lives. Direction::atomic both reads and writes.
class AtomicAccess {
public:
    AtomicAccess(const volatile void* at, std::size_t bytes, Direction direction);
    AtomicAccess(const AtomicAccess&) = delete;
    AtomicAccess& operator=(const AtomicAccess&) = delete;
    ~AtomicAccess();

private:
    const volatile void* at_;
    Direction direction_;
    std::unique_lock<std::recursive_mutex> lock_;  // The runtime's, where a kernel could reach the memory.
};

}  // namespace warpbook::simulator::runtime
