// expect: nan
// says: 3e+38 + 3e+38
#include <cuda_runtime.h>

#include <cmath>

__global__ void add_up(float* sum, float each) {
    atomicAdd(sum, each);  // <-- here
}

int main() {
    float* sum;
    cudaMalloc(&sum, sizeof(float));
    cudaMemset(sum, 0, sizeof(float));
#ifdef FIXED
    add_up<<<1, 32>>>(sum, 3e36f);
#else
    add_up<<<1, 32>>>(sum, 3e38f);
#endif
    float got = 0;
    cudaMemcpy(&got, sum, sizeof got, cudaMemcpyDeviceToHost);
    cudaFree(sum);
    return std::isinf(got);
}
