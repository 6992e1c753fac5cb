// expect: race
// cause: race/missing-barrier
// Within one scan step a thread reads a cell that its owner is updating, because nothing separates the reads
// from the writes.
#include <cuda_runtime.h>
#include <vector>

constexpr int N = 128;

__global__ void runningTotal(int* data) {
    __shared__ int cell[N];
    int t = threadIdx.x;
    cell[t] = data[t];
    __syncthreads();
    for (int gap = 1; gap < N; gap *= 2) {
        int before = t >= gap ? cell[t - gap] : 0;  // <-- here
#ifdef FIXED
        __syncthreads();
#endif
        cell[t] += before;  // <-- here
        __syncthreads();
    }
    data[t] = cell[t];
}

int main() {
    std::vector<int> in(N), want(N), got(N);
    for (int i = 0, sum = 0; i < N; ++i) {
        in[i] = 2 * i + 3;
        want[i] = sum += in[i];
    }
    int* dData;
    cudaMalloc(&dData, N * sizeof(int));
    cudaMemcpy(dData, in.data(), N * sizeof(int), cudaMemcpyHostToDevice);
    runningTotal<<<1, N>>>(dData);
    cudaMemcpy(got.data(), dData, N * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dData);
    return got == want ? 0 : 1;
}
