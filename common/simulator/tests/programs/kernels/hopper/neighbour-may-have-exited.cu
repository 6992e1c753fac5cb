// expect: race
// cause: race/block-exits-early
// flags: -arch=sm_90a -std=c++20
// Each block reads the next one's shared memory, and what that block wrote to global memory. Nothing keeps
// the blocks alive.
#include <cooperative_groups.h>

__global__ void exchange(int* values) {
    __shared__ int own[64];
    const auto cluster = cooperative_groups::this_cluster();
    const int next = (cluster.block_rank() + 1) % 4;
    own[threadIdx.x] = blockIdx.x;
    values[blockIdx.x * 64 + threadIdx.x] = 10 * blockIdx.x;
    cluster.sync();
    const int seen = cluster.map_shared_rank(own, next)[63 - threadIdx.x];  // <-- here
    cluster.barrier_arrive();
    values[(8 + blockIdx.x) * 64 + threadIdx.x] = seen + values[(blockIdx.x / 4 * 4 + next) * 64];
#ifdef FIXED
    cluster.barrier_wait();
#endif
}

int main() {
    int* values = nullptr;
    cudaMallocManaged(&values, 16 * 64 * sizeof(int));
    cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
    attribute.val.clusterDim = {4, 1, 1};
    const cudaLaunchConfig_t configuration{8, 64, 0, nullptr, &attribute, 1};
    cudaLaunchKernelEx(&configuration, exchange, values);
    cudaDeviceSynchronize();
    const bool is_right = values[8 * 64] == 11 && values[15 * 64] == 44;
    cudaFree(values);
    return is_right ? 0 : 1;
}
