// expect: none
// Nothing is wrong: the plain reads only skip an atomic that could change nothing.
#include <cuda_runtime.h>

struct Range {
    int low, high;
};

__global__ void findRange(Range* range) {
    int value = (blockIdx.x * blockDim.x + threadIdx.x) * 389 % 1024 - 100;
    if (value > range->high) atomicMax(&range->high, value);
    int lowest = range->low;
    if (lowest <= value) return;
    atomicMin(&range->low, value);
}

int main() {
    Range *dRange, range{1 << 30, -(1 << 30)};
    cudaMalloc(&dRange, sizeof(Range));
    cudaMemcpy(dRange, &range, sizeof(Range), cudaMemcpyHostToDevice);
    findRange<<<8, 128>>>(dRange);
    cudaMemcpy(&range, dRange, sizeof(Range), cudaMemcpyDeviceToHost);
    cudaFree(dRange);
    return range.low == -100 && range.high == 923 ? 0 : 1;
}
