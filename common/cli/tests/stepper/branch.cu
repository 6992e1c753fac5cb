// Divergence, and variables of many kinds. Each block starts from what the blocks before it have left.
#include <cuda_fp16.h>

#include "print.cuh"

struct Pair {
    int whole;
    float part;
};

template <class Number>
__device__ Number triple(Number value) {
    const Number tripled = 3 * value;
    return tripled;
}

__global__ void branch(double* results, int* counter) {
    extern __shared__ Pair pairs[];
    const int t = threadIdx.x;
    if (t >= 40) return;
    const int ticket = atomicAdd(counter, t);
    int only_odd;
    double value = ticket / 7.0;
    if (t % 2 == 1) {
        only_odd = ticket + 1;
        value = triple(value);
    } else {
        value = -value;
    }
    const half small = t / 4.0f;
    int idle = 4;
    idle = 2 * t;
    pairs[t] = {t % 2 == 1 ? only_odd : 0, __half2float(small)};
    results[blockIdx.x * 40 + t] = value + pairs[t].whole;
}

int main() {
    double* results;
    int* counter;
    cudaMalloc(&results, 5 * 40 * sizeof(double));
    cudaMalloc(&counter, sizeof(int));
    cudaMemset(counter, 0, sizeof(int));
    for (int launch = 0; launch < 3; ++launch) branch<<<5, 48, 40 * sizeof(Pair)>>>(results, counter);
    print("results", results, 5 * 40);
    cudaFree(results);
    cudaFree(counter);
}
