#include "simulator/runtime/host/threads.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <memory>
#include <thread>
#include <utility>

namespace warpbook::simulator::runtime {
namespace {

// Not the object itself, since static destructors still call CUDA when that would be gone.
thread_local HostThreads::Thread* own_record = nullptr;
thread_local const volatile void* to_be_acquired = nullptr;
thread_local bool starts_own_thread = false;

}  // namespace

HostThreads::Thread& HostThreads::self() {
    if (!own_record) {
        const std::scoped_lock lock(mutex_);
        own_record =
            &threads_.emplace_back(Thread{.is_followed = follows_ && syscall(SYS_gettid) == getpid()});
    }
    return *own_record;
}

const wording::VectorClock& HostThreads::known() {
    if (to_be_acquired) acquire(std::exchange(to_be_acquired, nullptr));
    Thread& thread = self();
    if (!thread.is_followed || has_unfollowed_) {
        const std::scoped_lock lock(mutex_);
        thread.known.join(thread.is_followed ? known_to_all_ : known_to_any_);
    }
    return thread.known;
}

void HostThreads::learn(const wording::VectorClock& complete) {
    Thread& thread = self();
    thread.known.join(complete);
    const std::scoped_lock lock(mutex_);
    known_to_any_.join(complete);
    if (thread.is_followed) return;
    known_to_all_.join(complete);
    has_unfollowed_ = true;
}

void HostThreads::release(const volatile void* object) {
    const wording::VectorClock& clock = known();
    if (wording::VectorClock().includes(clock)) return;
    const std::scoped_lock lock(mutex_);
    released_[object].join(clock);
}

void HostThreads::acquire(const volatile void* object) {
    const Thread& thread = self();
    std::unique_lock lock(mutex_);
    const auto found = released_.find(object);
    if (found == released_.end() || thread.known.includes(found->second)) return;
    const wording::VectorClock released = found->second;
    lock.unlock();
    learn(released);
}

void HostThreads::acquire_later(const volatile void* object) {
    if (to_be_acquired && to_be_acquired != object) acquire(to_be_acquired);
    to_be_acquired = object;
}

HostThreads::Thread& HostThreads::prepare(bool is_followed) {
    Thread thread{known(), follows_ && is_followed};
    host_is_concurrent = true;
    ++others_;
    const std::scoped_lock lock(mutex_);
    return threads_.emplace_back(std::move(thread));
}

void HostThreads::created(Thread& thread, const pthread_t* handle) {
    const std::scoped_lock lock(mutex_);
    if (handle) {
        by_handle_[*handle] = &thread;
    } else {
        --others_;
    }
}

void* HostThreads::live(Thread& thread, void* (*routine)(void*), void* argument) {
    own_record = &thread;
    // pthread_exit unwinds.
    const std::unique_ptr<HostThreads, void (*)(HostThreads*)> at_end(
        this, [](HostThreads* all) { --all->others_; });
    return routine(argument);
}

const HostThreads::Thread* HostThreads::thread_of(pthread_t handle) {
    const std::scoped_lock lock(mutex_);
    const auto found = by_handle_.find(handle);
    return found == by_handle_.end() ? nullptr : found->second;
}

void HostThreads::start_own(wording::VectorClock known, std::function<void()> work) {
    host_is_concurrent = true;
    const OwnThreads own;
    std::thread([thread = Thread{std::move(known), true}, work = std::move(work)]() mutable {
        own_record = &thread;
        work();
        own_record = nullptr;
    }).detach();
}

HostThreads::OwnThreads::OwnThreads() {
    starts_own_thread = true;
}

HostThreads::OwnThreads::~OwnThreads() {
    starts_own_thread = false;
}

bool HostThreads::is_starting_own() {
    return starts_own_thread;
}

}  // namespace warpbook::simulator::runtime
