// expect: race
// cause: race/cluster
// flags: -arch=sm_90a -std=c++20
// Block 0 writes into block 1's shared memory, and tells it so at its barrier.
#include <cooperative_groups.h>

#include "tiles.hpp"

__global__ void __cluster_dims__(2) hand_over(int* result) {
    __shared__ int message;
    __shared__ BlockBarrier barrier;
    const auto cluster = cooperative_groups::this_cluster();
    init(&barrier, 2);
    message = 0;
    cluster.sync();
    if (blockIdx.x == 0) {
#ifdef FIXED
        *cluster.map_shared_rank(&message, 1) = 7;
#endif
        cuda::ptx::mbarrier_arrive(cuda::ptx::sem_release, cuda::ptx::scope_cluster, cuda::ptx::space_cluster,
                                   cluster.map_shared_rank(cuda::device::barrier_native_handle(barrier), 1));
#ifndef FIXED
        *cluster.map_shared_rank(&message, 1) = 7;
#endif
    } else {
        barrier.arrive_and_wait();
        *result = message;  // <-- here
    }
#ifndef FIXED
    cluster.sync();
#endif
}

int main() {
    const Matrix matrix(8, 16);
    hand_over<<<2, 1>>>(matrix.at);
    cudaDeviceSynchronize();
    return matrix.at[0] == 7 ? 0 : 1;
}
