// Values that depend on the order in which warps take their turns, long before a write out of bounds.
#include "print.cuh"

__global__ void mix(unsigned* counter) {
    unsigned hash = 0;
    for (int i = 0; i < 3000; ++i) {
        if ((i + threadIdx.x) % 3 == 0) continue;
        hash = hash * 31 + atomicAdd(counter, 1);
    }
    if (threadIdx.x == 95) {
        printf("const hash = %u;\n", hash);
        counter[1] = hash;
    }
}

int main() {
    unsigned* counter;
    cudaMalloc(&counter, sizeof(unsigned));
    cudaMemset(counter, 0, sizeof(unsigned));
    mix<<<1, 96>>>(counter);
    cudaDeviceSynchronize();
}
