// expect: race
// cause: race/stage-refilled
// says: writes tile[1]
// flags: -arch=sm_90a -std=c++20
// The first lane has read its element, and takes it that the others have too.
#include "rows.hpp"

__global__ void add_rows(int* data) {
    __shared__ alignas(16) int tile[row];
    __shared__ uint64_t barrier;
    if (threadIdx.x == 0) ptx::mbarrier_init(&barrier, 1);
    __syncthreads();
    int sum = 0;
    for (int turn = 0; turn < 2; ++turn) {
        if (threadIdx.x == 0) {
            expect_row(&barrier);
            const int* const from = data + turn * row;
            ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile, from, 128, &barrier);  // <-- here
        }
        wait_for(&barrier, turn);
        sum += tile[threadIdx.x];
#ifdef FIXED
        __syncwarp();
#endif
    }
    data[threadIdx.x] = sum;
}

int main() {
    const Rows rows;
    add_rows<<<1, row>>>(rows.at);
    return rows[1] == 34 ? 0 : 1;
}
