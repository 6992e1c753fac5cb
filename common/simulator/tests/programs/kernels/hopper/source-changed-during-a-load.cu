// expect: race
// cause: race/bulk-copy-in-global-memory
// says: may still be reading it
// flags: -arch=sm_90a -std=c++20
// Starting a copy does not read its source.
#include "rows.hpp"

__global__ void move_row(int* data) {
    __shared__ alignas(16) int tile[row];
    __shared__ uint64_t barrier;
    if (threadIdx.x == 0) ptx::mbarrier_init(&barrier, 1);
    __syncthreads();
    if (threadIdx.x == 0) start_load(tile, data, &barrier);
    __syncthreads();
#ifdef FIXED
    wait_for(&barrier, 0);
#endif
    data[threadIdx.x] = -1;  // <-- here
    wait_for(&barrier, 0);
    data[row + threadIdx.x] = tile[threadIdx.x];
}

int main() {
    const Rows rows;
    move_row<<<1, row>>>(rows.at);
    return rows[33] == 1 ? 0 : 1;
}
