// expect: race
// cause: race/sums-before-the-wait
// flags: -arch=sm_90a -std=c++20
// Two sets of sums take turns at one instruction, whose tiles the threads write. A wait leaves the newer
// batch under way.
#include <cuda_fp16.h>

#include <cstdint>

__device__ void start(float (&sums)[4], std::uint64_t tile) {
    asm volatile("wgmma.fence.sync.aligned;");
    // clang-format off
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 0, 1, 1, 0, 0;" : "=f"(sums[0]), "=f"(sums[1]), "=f"(sums[2]), "=f"(sums[3]) : "l"(tile));  // <-- here
    // clang-format on
    asm volatile("wgmma.commit_group.sync.aligned;");
}

__global__ void in_turns(float* results) {
    __shared__ alignas(128) __half twos[64 * 16];
    for (int i = threadIdx.x; i < 64 * 16; i += 128) twos[i] = __float2half(2.0f);
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    const std::uint64_t tile = (__cvta_generic_to_shared(twos) & 0x3FFFF) / 16 | 8 << 16 | 16ULL << 32;
    float sums[2][4];
    float total = 0;
    for (int turn = 0; turn < 10; ++turn) {
        start(sums[turn % 2], tile);
        asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
#ifdef FIXED
        if (turn > 0) total += sums[1 - turn % 2][0];
#else
        if (turn > 0) total += sums[turn % 2][0];
#endif
    }
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
    results[threadIdx.x] = total;
}

int main() {
    float* results = nullptr;
    cudaMallocManaged(&results, 128 * sizeof(float));
    in_turns<<<1, 128>>>(results);
    cudaDeviceSynchronize();
    const bool is_right = results[127] == 9 * 64;
    cudaFree(results);
    return is_right ? 0 : 1;
}
