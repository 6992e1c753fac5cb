// A barrier in shared memory that counts both arrivals and bytes.
#pragma once

#include <cstdint>

// An instruction wants an address in shared memory as a 32-bit number.
__device__ inline unsigned shared_address(const void* pointer) {
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// A phase ends when all its arrivals have been made, and all its expected bytes have come. The next phase
// then begins at once. Phases are numbered from 0.
class Barrier {
public:
    // One thread calls this. The others may use the barrier after a __syncthreads().
    __device__ void init(unsigned arrivals) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address()), "r"(arrivals) : "memory");
        asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
    }

    __device__ void arrive() {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address()) : "memory");
    }

    // Arrives, and makes the phase wait for so many more bytes.
    __device__ void arrive_and_expect(unsigned bytes) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address()), "r"(bytes)
                     : "memory");
    }

    // Arrives at the same barrier in one of the cluster's blocks.
    __device__ void arrive_in(unsigned block) {
        unsigned there;
        asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(there) : "r"(address()), "r"(block));
        asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(there) : "memory");
    }

    // Waits until that phase has ended. The hardware knows only whether a phase's number is odd, so this must
    // be the present phase or the one before it. Phase -1 counts as having ended at the start.
    __device__ void wait(int phase) {
        unsigned has_ended = 0;
        while (has_ended == 0) {
            asm volatile(
                "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; "
                "}"
                : "=r"(has_ended)
                : "r"(address()), "r"(phase & 1)
                : "memory");
        }
    }

    __device__ unsigned address() const { return shared_address(&state_); }

private:
    std::uint64_t state_;
};
