// expect: uninitialized
// cause: uninitialized/global-memory
// The total is accumulated into freshly allocated device memory that nobody set to zero.
#include <cuda_runtime.h>
#include <vector>

__global__ void addUp(const int* in, int* total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(total, in[i]);  // <-- here
}

int main() {
    const int n = 777;
    std::vector<int> in(n);
    int want = 0, got = -1;
    for (int i = 0; i < n; ++i) {
        in[i] = 3 * i - 50;
        want += in[i];
    }
    int *dIn, *dTotal;
    cudaMalloc(&dIn, n * sizeof(int));
    cudaMalloc(&dTotal, sizeof(int));  // <-- here
    cudaMemcpy(dIn, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
#ifdef FIXED
    cudaMemset(dTotal, 0, sizeof(int));
#endif
    addUp<<<(n + 127) / 128, 128>>>(dIn, dTotal, n);
    cudaMemcpy(&got, dTotal, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dIn);
    cudaFree(dTotal);
    return got == want ? 0 : 1;
}
