// expect: race
// cause: race/shared-storage-reused
// Two of CUB's reductions share their storage, with no barrier between them.
#include <cub/block/block_reduce.cuh>

__global__ void kernel(int* data) {
    using Reduce = cub::BlockReduce<int, 128>;
    __shared__ Reduce::TempStorage storage;
    const int t = threadIdx.x;
    const int sum = Reduce(storage).Sum(t);  // <-- here
#ifdef FIXED
    __syncthreads();
#endif
    const int squares = Reduce(storage).Sum(t * t);  // <-- here
    if (t == 0) data[0] = sum + squares;
}

int main() {
    int* data;
    cudaMalloc(&data, 1024 * sizeof(int));
    cudaMemset(data, 0, 1024 * sizeof(int));
    kernel<<<1, 128>>>(data);
    cudaFree(data);
}
