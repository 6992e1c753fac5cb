// expect: race
// cause: race/bulk-copy-not-awaited
// says: thread 1 of block 0 reads tile[30]
// flags: -arch=sm_90a -std=c++20
// One lane may wait for its warp, if the others then wait for it.
#include "rows.hpp"

__global__ void reverse(int* data) {
    __shared__ alignas(16) int tile[row];
    __shared__ uint64_t barrier;
    if (threadIdx.x == 0) ptx::mbarrier_init(&barrier, 1);
    __syncthreads();
    if (threadIdx.x == 0) {
        start_load(tile, data, &barrier);
        wait_for(&barrier, 0);
    }
#ifdef FIXED
    __syncwarp();
#endif
    data[threadIdx.x] = tile[row - 1 - threadIdx.x];  // <-- here
}

int main() {
    const Rows rows;
    reverse<<<1, row>>>(rows.at);
    return rows[1] == 30 ? 0 : 1;
}
