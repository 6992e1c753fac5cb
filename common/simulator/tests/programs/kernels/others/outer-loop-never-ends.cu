// expect: timeout
// cause: timeout/kernel
// The inner loops end and take nearly all the time, but the outer one looks for the same value again and
// again.
#include <cuda_runtime.h>

__device__ int next_above(int value) {
    int next = 1000;
    for (int candidate = 0; candidate < 1000; candidate += 7) {
#ifdef FIXED
        if (candidate > value) next = min(next, candidate);
#else
        if (candidate >= value) next = min(next, candidate);
#endif
    }
    return next;
}

__global__ void walk(int* total) {
    int sum = 0;
    for (int round = 0; round < 3; ++round) {
        for (int value = 0; value < 1000; value = next_above(value)) {  // <-- here
            for (int bit = 0; bit < 30; ++bit) sum ^= value >> bit;
        }
    }
    *total = sum;
}

int main() {
    int* total;
    cudaMalloc(&total, sizeof(int));
    walk<<<1, 1>>>(total);
    cudaFree(total);
}
