// expect: out-of-bounds
// cause: out-of-bounds/full-heap
// Each pixel keeps a 16 KiB list from malloc, 16 MiB in all, but the device heap holds 8 MiB and the null is
// not checked. says: heap
#include <cuda_runtime.h>
#include <vector>

constexpr int kMaxHits = 4096;

__global__ void startLists(int** lists) {
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    int* list = static_cast<int*>(malloc(kMaxHits * sizeof(int)));  // <-- here
    list[0] = p;                                                    // <-- here
    lists[p] = list;
}

__global__ void finishLists(int** lists, int* out) {
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    out[p] = lists[p][0];
    free(lists[p]);
}

int main() {
    const int pixels = 1024;
#ifdef FIXED
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20);
#endif
    int **dLists, *dOut;
    cudaMalloc(&dLists, pixels * sizeof(int*));
    cudaMalloc(&dOut, pixels * sizeof(int));
    startLists<<<pixels / 128, 128>>>(dLists);
    finishLists<<<pixels / 128, 128>>>(dLists, dOut);
    std::vector<int> got(pixels);
    cudaMemcpy(got.data(), dOut, pixels * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dLists);
    cudaFree(dOut);
    for (int p = 0; p < pixels; ++p)
        if (got[p] != p) return 1;
    return 0;
}
