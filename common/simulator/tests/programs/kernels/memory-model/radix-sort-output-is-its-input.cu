// expect: race
// cause: race/inside-library-call
// CUB's radix sort forbids overlapping input and output; with an odd number of passes the first one scatters
// over keys not yet read.
#include <cuda_runtime.h>
#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <vector>

int main() {
    const int n = 30000, bits = 24;
    std::vector<unsigned> keys(n), got(n);
    for (int i = 0; i < n; ++i) keys[i] = i * 2654435761u >> (32 - bits);
    unsigned *dKeys, *dSpare;
    cudaMalloc(&dKeys, n * sizeof(unsigned));
    cudaMalloc(&dSpare, n * sizeof(unsigned));
    cudaMemcpy(dKeys, keys.data(), n * sizeof(unsigned), cudaMemcpyHostToDevice);
#ifdef FIXED
    unsigned* dSorted = dSpare;
#else
    unsigned* dSorted = dKeys;
#endif
    void* scratch = nullptr;
    size_t bytes = 0;
    cub::DeviceRadixSort::SortKeys(scratch, bytes, dKeys, dSorted, n, 0, bits);
    cudaMalloc(&scratch, bytes);
    cub::DeviceRadixSort::SortKeys(scratch, bytes, dKeys, dSorted, n, 0, bits);  // <-- here
    cudaMemcpy(got.data(), dSorted, n * sizeof(unsigned), cudaMemcpyDeviceToHost);
    cudaFree(scratch);
    cudaFree(dKeys);
    cudaFree(dSpare);
    std::sort(keys.begin(), keys.end());
    return got == keys ? 0 : 1;
}
