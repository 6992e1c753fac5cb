// expect: uninitialized api-misuse
// cause: uninitialized/temp-storage-copied
// Plain auto gives each thread a private copy of CUB's shared scratch, so the warps' sums never reach thread
// 0.
#include <cuda_runtime.h>
#include <cub/block/block_reduce.cuh>
#include <vector>

constexpr int kThreads = 128;
using Reduce = cub::BlockReduce<int, kThreads>;

__global__ void sumBlock(const int* values, int* out) {
    extern __shared__ __align__(16) char pool[];
#ifdef FIXED
    auto& scratch = *reinterpret_cast<Reduce::TempStorage*>(pool);
#else
    auto scratch = *reinterpret_cast<Reduce::TempStorage*>(pool);  // <-- here
#endif
    int total = Reduce(scratch).Sum(values[threadIdx.x]);  // <-- here
    if (threadIdx.x == 0) *out = total;                    // <-- here
}

int main() {
    std::vector<int> values(kThreads, 3);
    int *dValues, *dOut, total = 0;
    cudaMalloc(&dValues, kThreads * sizeof(int));
    cudaMalloc(&dOut, sizeof(int));
    cudaMemcpy(dValues, values.data(), kThreads * sizeof(int), cudaMemcpyHostToDevice);
    sumBlock<<<1, kThreads, sizeof(Reduce::TempStorage)>>>(dValues, dOut);
    cudaMemcpy(&total, dOut, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dValues);
    cudaFree(dOut);
    return total == 3 * kThreads ? 0 : 1;
}
