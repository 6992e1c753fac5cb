// expect: race
// cause: race/bulk-copy-in-global-memory
// flags: -arch=sm_90a -std=c++20
// The last block to take a ticket adds up what both have stored.
#include "rows.hpp"

__device__ unsigned tickets;

__global__ void fill_and_add(int* data) {
    __shared__ alignas(16) int tile[row];
    tile[threadIdx.x] = 7;
    ptx::fence_proxy_async(ptx::space_shared);
    __syncthreads();
    if (threadIdx.x != 0) return;
    start_store(data + blockIdx.x * row, tile);
#ifdef FIXED
    ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
#endif
    __threadfence();
    const bool is_last = atomicAdd(&tickets, 1) == 1;
    __threadfence();
    ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
    if (is_last) data[blockIdx.x * row] = data[1] + data[row + 1];  // <-- here
}

int main() {
    const Rows rows;
    fill_and_add<<<2, row>>>(rows.at);
    return rows[0] + rows[row] == 21 ? 0 : 1;
}
