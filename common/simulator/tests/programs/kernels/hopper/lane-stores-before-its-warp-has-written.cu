// expect: race
// cause: race/changed-while-read
// says: __syncwarp() is barrier enough
// flags: -arch=sm_90a -std=c++20
// Every lane has its fence, but nothing tells the first lane so.
#include "rows.hpp"

__global__ void fill(int* out) {
    __shared__ alignas(16) int tile[row];
    tile[threadIdx.x] = 7;  // <-- here
    ptx::fence_proxy_async(ptx::space_shared);
#ifdef FIXED
    __syncwarp();
#endif
    if (threadIdx.x != 0) return;
    start_store(out, tile);
    ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
}

int main() {
    const Rows rows;
    fill<<<1, row>>>(rows.at);
    return rows[31] == 7 ? 0 : 1;
}
