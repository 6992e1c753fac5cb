// Which of the GPU's work each host thread knows to be complete. One thread's wait counts for another only
// through the program's own synchronisation: a thread releases what it knows into a mutex or an atomic, and
// another acquires it there.
#pragma once

#include <pthread.h>

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "simulator/wording/operations.hpp"

namespace warpbook::simulator::runtime {

// False until there is a second thread, for the hooks to read without a lock.
inline std::atomic<bool> host_is_concurrent{false};

// It has a lock of its own, so that a running kernel does not hold up the program's mutexes.
class HostThreads {
public:
    struct Thread {
        wording::VectorClock known{};
        // If not, its synchronisation cannot be seen, as an OpenMP worker's cannot. It then counts as knowing
        // of every wait, and every thread as knowing of its own.
        bool is_followed = false;
    };

    // `follows` says whether the program's atomics are announced.
    explicit HostThreads(bool follows) : follows_(follows) {}

    // All of these concern the calling thread.
    const wording::VectorClock& known();
    void learn(const wording::VectorClock& complete);
    void release(const volatile void* object);
    void acquire(const volatile void* object);
    void acquire_later(const volatile void* object);  // When it is next asked what it knows.
    bool is_only_thread() const { return others_ == 0; }

    // For pthread_create: a thread that is yet to start, its handle, and its whole life.
    Thread& prepare(bool is_followed);
    void created(Thread& thread, const pthread_t* handle);  // Null if that failed.
    void* live(Thread& thread, void* (*routine)(void*), void* argument);
    // Null if the handle is unknown.
    const Thread* thread_of(pthread_t handle);
    void joined(const Thread& thread) { self().known.join(thread.known); }

    // Starts a thread of the simulator's own, which knows only what it is given.
    static void start_own(wording::VectorClock known, std::function<void()> work);
    // While one of these lives, the threads that the caller starts and joins are not the program's.
    struct OwnThreads {
        OwnThreads();
        OwnThreads(const OwnThreads&) = delete;
        OwnThreads& operator=(const OwnThreads&) = delete;
        ~OwnThreads();
    };
    static bool is_starting_own();

private:
    Thread& self();

    const bool follows_;
    std::mutex mutex_;
    std::deque<Thread> threads_;
    std::unordered_map<pthread_t, const Thread*> by_handle_;
    std::unordered_map<const volatile void*, wording::VectorClock> released_;
    wording::VectorClock known_to_any_;
    wording::VectorClock known_to_all_;
    std::atomic<bool> has_unfollowed_{false};
    std::atomic<int> others_{0};
};

}  // namespace warpbook::simulator::runtime
