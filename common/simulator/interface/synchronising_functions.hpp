// The functions by which a program's threads hand over to each other. The toolchain sends each call of one to
// the simulator's __wrap_ function of that name, in runtime/host/thread_hooks.cpp.
#pragma once

namespace warpbook::simulator {

inline constexpr const char* synchronising_functions[] = {
    "pthread_mutex_lock",
    "pthread_mutex_trylock",
    "pthread_mutex_timedlock",
    "pthread_mutex_clocklock",
    "pthread_mutex_unlock",
    "pthread_rwlock_rdlock",
    "pthread_rwlock_tryrdlock",
    "pthread_rwlock_timedrdlock",
    "pthread_rwlock_clockrdlock",
    "pthread_rwlock_wrlock",
    "pthread_rwlock_trywrlock",
    "pthread_rwlock_timedwrlock",
    "pthread_rwlock_clockwrlock",
    "pthread_rwlock_unlock",
    "pthread_spin_lock",
    "pthread_spin_trylock",
    "pthread_spin_unlock",
    "pthread_cond_wait",
    "pthread_cond_timedwait",
    "pthread_cond_clockwait",
    "pthread_barrier_wait",
    "pthread_once",
    "sem_post",
    "sem_wait",
    "sem_trywait",
    "sem_timedwait",
    "sem_clockwait",
    "__cxa_guard_acquire",
    "__cxa_guard_release",
    "_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE",  // std::condition_variable::wait
};

}  // namespace warpbook::simulator
