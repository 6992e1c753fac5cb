// expect: nan
// says: computed logf(0)
// One thread's infinity reaches the result through shared memory and another thread's atomic.
#include <cmath>

__global__ void loss(float* total, float floor) {
    __shared__ float terms[64];
    terms[threadIdx.x] = -logf(fmaxf((63 - threadIdx.x) / 64.0f, floor));  // <-- here
    __syncthreads();
    if (threadIdx.x != 0) return;
    float sum = 0;
    for (float term : terms) sum += term;
    atomicAdd(total, sum);
}

int main() {
    float *total, got;
    cudaMalloc(&total, sizeof got);
    cudaMemset(total, 0, sizeof got);
#ifdef FIXED
    loss<<<2, 64>>>(total, 1e-9f);
#else
    loss<<<2, 64>>>(total, 0);
#endif
    cudaMemcpy(&got, total, sizeof got, cudaMemcpyDeviceToHost);
    cudaFree(total);
    return !std::isfinite(got);
}
