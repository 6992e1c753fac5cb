// expect: race
// cause: race/lost-update
// Many threads increment the same global counter with an ordinary read and write, so updates are lost.
#include <cuda_runtime.h>
#include <vector>

constexpr int BINS = 13;

__global__ void tally(const int* keys, int* counts, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
#ifdef FIXED
    atomicAdd(&counts[keys[i] % BINS], 1);
#else
    counts[keys[i] % BINS] += 1;  // <-- here
#endif
}

int main() {
    const int n = 900;
    std::vector<int> keys(n), want(BINS), got(BINS);
    for (int i = 0; i < n; ++i) {
        keys[i] = i * i + i / 3;
        ++want[keys[i] % BINS];
    }
    int *dKeys, *dCounts;
    cudaMalloc(&dKeys, n * sizeof(int));
    cudaMalloc(&dCounts, BINS * sizeof(int));
    cudaMemcpy(dKeys, keys.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(dCounts, 0, BINS * sizeof(int));
    tally<<<(n + 127) / 128, 128>>>(dKeys, dCounts, n);
    cudaMemcpy(got.data(), dCounts, BINS * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dKeys);
    cudaFree(dCounts);
    return got == want ? 0 : 1;
}
