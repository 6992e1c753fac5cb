// expect: none
// The block that draws the last ticket knows that every other block has drawn its own, so it may reset the
// counter with a plain store.
#include <cstdio>

__device__ unsigned tickets = 0;

__global__ void total_of_blocks(int* parts, int* total) {
    parts[blockIdx.x] = blockIdx.x + 1;
    __threadfence();
    if (atomicAdd(&tickets, 1u) != gridDim.x - 1) return;

    int sum = 0;
    for (unsigned b = 0; b < gridDim.x; ++b) sum += static_cast<volatile int*>(parts)[b];
    *total = sum;
    tickets = 0;
}

int main() {
    constexpr int blocks = 8;
    int *parts = nullptr, *total = nullptr;
    cudaMalloc(&parts, blocks * sizeof(int));
    cudaMalloc(&total, sizeof(int));

    int wrong = 0;
    for (int round = 0; round < 2; ++round) {
        cudaMemset(total, 0, sizeof(int));
        total_of_blocks<<<blocks, 1>>>(parts, total);
        int result = 0;
        cudaMemcpy(&result, total, sizeof(int), cudaMemcpyDeviceToHost);
        wrong += result != blocks * (blocks + 1) / 2;
    }

    cudaFree(parts);
    cudaFree(total);
    std::printf("%d wrong\n", wrong);
    return wrong != 0;
}
