// expect: none
// Less common, but correct, ways to use volatile words, locks, scopes and reads before atomics.
#include <cooperative_groups.h>

#include <cuda/atomic>
#include <cuda/semaphore>

#include "../check.hpp"

__global__ void take_turns(int* words) {
    volatile int* turn = words;
    volatile int* sum = words + 1;
    const int mine = gridDim.x - 1 - blockIdx.x;
    if (threadIdx.x != 0) return;
    while (*turn != mine) {
    }
    __threadfence();
    *sum = *sum + 1;
    __threadfence();
    *turn = mine + 1;
}

__global__ void stop_flag_through_shared_memory(int* words) {
    __shared__ int stop;
    if (threadIdx.x == 0) stop = *static_cast<volatile int*>(words);
    __syncthreads();
    if (stop != 0) return;
    if (blockIdx.x == 2) *static_cast<volatile int*>(words) = 1;
    if (threadIdx.x == 0 && blockIdx.x == 2) words[1] = gridDim.x;
}

__global__ void lock_opened_by_a_volatile_store(int* words) {
    if (threadIdx.x == 0) {
        while (atomicExch(words, 1) != 0) {
        }
        __threadfence();
    }
    __syncthreads();
    words[1 + threadIdx.x] += 1;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        *static_cast<volatile int*>(words) = 0;
    }
}

__global__ void lock_of_block_scope(int* words) {
    __shared__ int lock, count;
    if (threadIdx.x == 0) lock = count = 0;
    __syncthreads();
    while (atomicCAS_block(&lock, 0, 1) != 0) {
    }
    __threadfence_block();
    ++count;
    __threadfence_block();
    atomicExch_block(&lock, 0);
    atomicAdd_block(&words[2 + blockIdx.x], 1);
    __syncthreads();
    if (threadIdx.x == 0 && count == words[2 + blockIdx.x]) atomicAdd(&words[1], 1);
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> semaphore(1);

__global__ void locks_of_the_library(int* words) {
    if (threadIdx.x != 0) return;
    cuda::atomic_ref<int, cuda::thread_scope_device> lock(words[0]);
    for (int open = 0; !lock.compare_exchange_weak(open, 1, cuda::memory_order_acquire);) open = 0;
    words[1] += 1;
    lock.store(0, cuda::memory_order_release);
    semaphore.acquire();
    words[2] += 1;
    semaphore.release();
}

__global__ void ticket_tested_after_a_barrier(int* words) {
    __shared__ int ticket;
    words[8 + blockIdx.x * blockDim.x + threadIdx.x] = 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) ticket = atomicAdd(words, 1);
    __syncthreads();
    if (ticket != gridDim.x - 1 || threadIdx.x != 33) return;
    for (unsigned block = 0; block < gridDim.x; ++block) words[1] += words[8 + block * blockDim.x + 40];
    words[0] = 0;
}

__global__ void barrier_of_a_counter_and_a_phase(int* words) {
    volatile int* count = words;
    volatile int* phase = words + 2;
    for (int round = 0; round < 4; ++round) {
        if (round % 2 == 0 && threadIdx.x == 5) words[8 + (blockIdx.x + round) % gridDim.x] += 1;
        __syncthreads();
        if (threadIdx.x == 0) {
            __threadfence();
            if (atomicAdd(words, 1) == gridDim.x - 1) {
                *count = 0;
                __threadfence();
                *phase = round + 1;
            }
            while (*phase == round) {
            }
            __threadfence();
        }
        __syncthreads();
    }
    if (threadIdx.x == 0) atomicAdd(&words[1], words[8 + blockIdx.x] / 2);
}

__device__ float raise_to(float* place, float value) {
    int* bits = reinterpret_cast<int*>(place);
    int old = *bits;
    while (value > __int_as_float(old)) {
        const int assumed = old;
        old = atomicCAS(bits, assumed, __float_as_int(value));
        if (old == assumed) break;
    }
    return __int_as_float(old);
}

__global__ void reads_before_atomics(int* words) {
    const int t = threadIdx.x;
    raise_to(reinterpret_cast<float*>(words), t + blockIdx.x);
    if (t < 6 && words[8 + t] == 0 && atomicCAS(&words[8 + t], 0, 1) == 0) atomicAdd(&words[1], 1);
    if (t + blockIdx.x > words[2]) {
        atomicMax(&words[2], t + blockIdx.x);
        words[3] = 1;
    }
    for (int bit = t % 4; bit < 16; bit += 4) {
        if ((words[4] & 1 << bit) != 0) continue;
        atomicOr(&words[4], 1 << bit);
    }
    int lowest = words[5];
    if (-t < lowest) atomicMin(&words[5], -t);
}

__global__ void grid_barriers(int* words) {
    const auto grid = cooperative_groups::this_grid();
    for (unsigned round = 0; round < gridDim.x; ++round) {
        if (blockIdx.x == round && threadIdx.x == 40) words[1] += 1;
        grid.sync();
    }
}

int main() {
    constexpr int blocks = 6, threads = 64;
    const std::pair<void (*)(int*), const char*> kernels[] = {
        {take_turns, "turns"},
        {stop_flag_through_shared_memory, "the stop flag"},
        {lock_opened_by_a_volatile_store, "the volatile lock"},
        {lock_of_block_scope, "the block's lock"},
        {locks_of_the_library, "the library's locks"},
        {ticket_tested_after_a_barrier, "the ticket"},
        {barrier_of_a_counter_and_a_phase, "the hand-made barrier"},
        {reads_before_atomics, "reads before atomics"},
        {grid_barriers, "grid barriers"},
    };
    for (const auto& [kernel, name] : kernels) {
        const OnDevice<int> words{std::vector<int>(1024)};
        int* data = words.data();
        void* arguments[] = {&data};
        cudaLaunchCooperativeKernel(reinterpret_cast<void*>(kernel), blocks, threads, arguments);
        check(words.host()[1] == blocks, name);
    }
    return verdict();
}
