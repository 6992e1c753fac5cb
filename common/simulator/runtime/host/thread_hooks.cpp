// How the program's threads start, end and hand over to each other. The library stands in for pthread_create
// and pthread_join, and the link redirects those of interface/synchronising_functions.hpp here.
#include <cxxabi.h>
#include <dlfcn.h>
#include <semaphore.h>

#include <condition_variable>
#include <memory>

#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {
namespace {
namespace thread_hooks {

void release(const volatile void* object) {
    if (host_is_concurrent) process_runtime().threads.release(object);
}

void acquire(const volatile void* object) {
    if (host_is_concurrent) process_runtime().threads.acquire(object);
}

int acquire_if_taken(const volatile void* lock, int error) {
    if (error == 0) acquire(lock);
    return error;
}

// For a wait that lets go of a mutex, or that all threads come to.
int hand_over(const volatile void* object, const auto& wait) {
    release(object);
    const int result = wait();
    acquire(object);
    return result;
}

// A thread that another library starts, such as OpenMP's, is synchronised where no hook sees it.
bool is_programs_own(void* (*routine)(void*)) {
    Dl_info place{};
    if (dladdr(reinterpret_cast<void*>(routine), &place) == 0) return false;
    const std::string_view file = place.dli_fname;
    return file.find(".so") == std::string_view::npos || file.find("libstdc++") != std::string_view::npos;
}

struct Start {
    HostThreads::Thread& thread;
    void* (*routine)(void*);
    void* argument;
};

// A new thread waits until its handle has been noted, since it may well destroy that.
constinit std::mutex starting;

void* run_thread(void* start) {
    std::unique_lock{starting}.unlock();
    const auto [thread, routine, argument] = *std::unique_ptr<Start>(static_cast<Start*>(start));
    return process_runtime().threads.live(thread, routine, argument);
}

struct Once {
    pthread_once_t* flag = nullptr;
    void (*routine)() = nullptr;
};

thread_local Once pending_once;

}  // namespace thread_hooks
}  // namespace

WARPBOOK_ENTRY int pthread_create(pthread_t* handle, const pthread_attr_t* attributes,
                                  void* (*routine)(void*), void* argument) noexcept {
    using namespace thread_hooks;
    static const auto real =
        reinterpret_cast<decltype(&::pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
    if (HostThreads::is_starting_own()) return real(handle, attributes, routine, argument);
    HostThreads& threads = process_runtime().threads;
    HostThreads::Thread& thread = threads.prepare(is_programs_own(routine));
    // The thread deletes it.
    auto* const start = std::make_unique<Start>(Start{thread, routine, argument}).release();
    const std::scoped_lock lock(starting);
    const int error = real(handle, attributes, run_thread, start);
    threads.created(thread, error == 0 ? handle : nullptr);
    if (error != 0) delete start;
    return error;
}

WARPBOOK_ENTRY int pthread_join(pthread_t handle, void** result) {
    static const auto real = reinterpret_cast<decltype(&::pthread_join)>(dlsym(RTLD_NEXT, "pthread_join"));
    if (HostThreads::is_starting_own()) return real(handle, result);
    HostThreads& threads = process_runtime().threads;
    const HostThreads::Thread* thread = threads.thread_of(handle);  // Afterwards the handle may be another's.
    const int error = real(handle, result);
    if (error == 0 && thread) threads.joined(*thread);
    return error;
}

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker chooses these names.
#define WARPBOOK_ACQUIRES(name, Lock)                            \
    WARPBOOK_ENTRY int __wrap_##name(Lock* lock) {               \
        return thread_hooks::acquire_if_taken(lock, name(lock)); \
    }
#define WARPBOOK_ACQUIRES_UNTIL(name, Lock)                             \
    WARPBOOK_ENTRY int __wrap_##name(Lock* lock, const timespec* end) { \
        return thread_hooks::acquire_if_taken(lock, name(lock, end));   \
    }
#define WARPBOOK_ACQUIRES_BY_CLOCK(name, Lock)                                           \
    WARPBOOK_ENTRY int __wrap_##name(Lock* lock, clockid_t clock, const timespec* end) { \
        return thread_hooks::acquire_if_taken(lock, name(lock, clock, end));             \
    }
#define WARPBOOK_RELEASES(name, Lock)              \
    WARPBOOK_ENTRY int __wrap_##name(Lock* lock) { \
        thread_hooks::release(lock);               \
        return name(lock);                         \
    }

WARPBOOK_ACQUIRES(pthread_mutex_lock, pthread_mutex_t)
WARPBOOK_ACQUIRES(pthread_mutex_trylock, pthread_mutex_t)
WARPBOOK_ACQUIRES_UNTIL(pthread_mutex_timedlock, pthread_mutex_t)
WARPBOOK_RELEASES(pthread_mutex_unlock, pthread_mutex_t)
WARPBOOK_ACQUIRES(pthread_rwlock_rdlock, pthread_rwlock_t)
WARPBOOK_ACQUIRES(pthread_rwlock_tryrdlock, pthread_rwlock_t)
WARPBOOK_ACQUIRES(pthread_rwlock_wrlock, pthread_rwlock_t)
WARPBOOK_ACQUIRES(pthread_rwlock_trywrlock, pthread_rwlock_t)
WARPBOOK_ACQUIRES_UNTIL(pthread_rwlock_timedrdlock, pthread_rwlock_t)
WARPBOOK_ACQUIRES_UNTIL(pthread_rwlock_timedwrlock, pthread_rwlock_t)
WARPBOOK_RELEASES(pthread_rwlock_unlock, pthread_rwlock_t)
WARPBOOK_ACQUIRES(pthread_spin_lock, pthread_spinlock_t)
WARPBOOK_ACQUIRES(pthread_spin_trylock, pthread_spinlock_t)
WARPBOOK_RELEASES(pthread_spin_unlock, pthread_spinlock_t)
WARPBOOK_ACQUIRES(sem_wait, sem_t)
WARPBOOK_ACQUIRES(sem_trywait, sem_t)
WARPBOOK_ACQUIRES_UNTIL(sem_timedwait, sem_t)
WARPBOOK_RELEASES(sem_post, sem_t)

WARPBOOK_ENTRY int __wrap_pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
    return thread_hooks::hand_over(mutex, [&] { return pthread_cond_wait(condition, mutex); });
}

WARPBOOK_ENTRY int __wrap_pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                                 const timespec* end) {
    return thread_hooks::hand_over(mutex, [&] { return pthread_cond_timedwait(condition, mutex, end); });
}

#if __GLIBC_PREREQ(2, 30)
WARPBOOK_ACQUIRES_BY_CLOCK(pthread_mutex_clocklock, pthread_mutex_t)
WARPBOOK_ACQUIRES_BY_CLOCK(pthread_rwlock_clockrdlock, pthread_rwlock_t)
WARPBOOK_ACQUIRES_BY_CLOCK(pthread_rwlock_clockwrlock, pthread_rwlock_t)
WARPBOOK_ACQUIRES_BY_CLOCK(sem_clockwait, sem_t)

WARPBOOK_ENTRY int __wrap_pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                                 clockid_t clock, const timespec* end) {
    return thread_hooks::hand_over(mutex,
                                   [&] { return pthread_cond_clockwait(condition, mutex, clock, end); });
}
#endif

WARPBOOK_ENTRY void __wrap__ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE(
    std::condition_variable* condition, std::unique_lock<std::mutex>& lock) {
    thread_hooks::release(lock.mutex()->native_handle());
    condition->wait(lock);  // NOLINT(bugprone-spuriously-wake-up-functions): the loop is the caller's.
    thread_hooks::acquire(lock.mutex()->native_handle());
}

WARPBOOK_ENTRY int __wrap_pthread_barrier_wait(pthread_barrier_t* barrier) {
    return thread_hooks::hand_over(barrier, [&] { return pthread_barrier_wait(barrier); });
}

WARPBOOK_ENTRY int __wrap_pthread_once(pthread_once_t* flag, void (*routine)()) {
    using namespace thread_hooks;
    pending_once = {flag, routine};
    return acquire_if_taken(flag, pthread_once(flag, [] {
                                const Once once = pending_once;
                                once.routine();
                                release(once.flag);
                            }));
}

// Around the initialisation of a static variable.
WARPBOOK_ENTRY int __wrap___cxa_guard_acquire(__cxxabiv1::__guard* guard) {
    return thread_hooks::acquire_if_taken(guard, __cxxabiv1::__cxa_guard_acquire(guard));
}

WARPBOOK_ENTRY void __wrap___cxa_guard_release(__cxxabiv1::__guard* guard) {
    thread_hooks::release(guard);
    __cxxabiv1::__cxa_guard_release(guard);
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

}  // namespace warpbook::simulator::runtime
