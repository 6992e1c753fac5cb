#include "simulator/runtime/host/atomic_access.hpp"

#include "simulator/machine/memory/addresses.hpp"
#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {
namespace {

// A hook runs before its access, so what a volatile read has seen is acquired at the thread's next chance.
void access_volatile(const void* at, std::size_t bytes, Direction direction) {
    const AtomicAccess access(at, bytes, direction);
    if (host_is_concurrent && direction == Direction::load) process_runtime().threads.acquire_later(at);
}

}  // namespace

AtomicAccess::AtomicAccess(const volatile void* at, std::size_t bytes, Direction direction)
    : at_(at), direction_(direction) {
    const auto address = reinterpret_cast<std::uint64_t>(at);
    if ((address + bytes > watched_start && address < watched_end) ||
        machine::addresses::is_device(address)) {
        lock_ = process_runtime().lock();
        process_runtime().check_atomic_host_access(address, bytes, direction);
    }
    if (host_is_concurrent && direction != Direction::load) process_runtime().threads.release(at);
}

AtomicAccess::~AtomicAccess() {
    if (host_is_concurrent && direction_ != Direction::store) process_runtime().threads.acquire(at_);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler chooses these names.
#define WARPBOOK_VOLATILE_HOOKS(bytes)                           \
    WARPBOOK_ENTRY void __tsan_volatile_read##bytes(void* at) {  \
        access_volatile(at, bytes, Direction::load);             \
    }                                                            \
    WARPBOOK_ENTRY void __tsan_volatile_write##bytes(void* at) { \
        access_volatile(at, bytes, Direction::store);            \
    }

WARPBOOK_VOLATILE_HOOKS(1)
WARPBOOK_VOLATILE_HOOKS(2)
WARPBOOK_VOLATILE_HOOKS(4)
WARPBOOK_VOLATILE_HOOKS(8)
WARPBOOK_VOLATILE_HOOKS(16)
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace warpbook::simulator::runtime
