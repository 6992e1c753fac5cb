// expect: warp-mask uninitialized
// Only twenty lanes take part in the shuffles, yet values fetched from the other lanes are added to the sum.
#include <cuda_runtime.h>
#include <vector>

__global__ void shortRowSums(const int* in, int* sums, int cols) {
    int lane = threadIdx.x;
    unsigned mask = __ballot_sync(0xffffffffu, lane < cols);
    if (lane >= cols) return;
    int v = in[blockIdx.x * cols + lane];
    for (int gap = 16; gap > 0; gap /= 2) {
#ifdef FIXED
        int other = __shfl_sync(mask, v, lane + gap < cols ? lane + gap : lane);
        if (lane + gap < cols) v += other;
#else
        v += __shfl_down_sync(mask, v, gap);  // <-- here
#endif
    }
    if (lane == 0) sums[blockIdx.x] = v;
}

int main() {
    const int rows = 6, cols = 20, n = rows * cols;
    std::vector<int> in(n), want(rows), got(rows);
    for (int i = 0; i < n; ++i) {
        in[i] = 3 * i + 2;
        want[i / cols] += in[i];
    }
    int *dIn, *dSums;
    cudaMalloc(&dIn, n * sizeof(int));
    cudaMalloc(&dSums, rows * sizeof(int));
    cudaMemcpy(dIn, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    shortRowSums<<<rows, 32>>>(dIn, dSums, cols);
    cudaMemcpy(got.data(), dSums, rows * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dIn);
    cudaFree(dSums);
    return got == want ? 0 : 1;
}
