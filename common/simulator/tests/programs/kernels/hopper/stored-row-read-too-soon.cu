// expect: race
// cause: race/bulk-copy-in-global-memory
// says: may still be writing it
// flags: -arch=sm_90a -std=c++20
// The wait with .read frees the tile, and promises nothing of global memory.
#include "rows.hpp"

__global__ void fill_and_copy(int* data) {
    __shared__ alignas(16) int tile[row];
    tile[threadIdx.x] = 7;
    ptx::fence_proxy_async(ptx::space_shared);
    __syncthreads();
    if (threadIdx.x == 0) {
        start_store(data, tile);
#ifdef FIXED
        ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
#else
        ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
#endif
    }
    __syncthreads();
    data[row + threadIdx.x] = data[threadIdx.x];  // <-- here
}

int main() {
    const Rows rows;
    fill_and_copy<<<1, row>>>(rows.at);
    return rows[63] == 7 ? 0 : 1;
}
