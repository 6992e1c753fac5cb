// expect: race
// cause: race/missing-proxy-fence
// flags: --card h100 -std=c++20
// With libcu++'s barrier, at which every thread arrives.
#include "tiles.hpp"

namespace ptx = cuda::ptx;

__global__ void negate(const __grid_constant__ CUtensorMap map) {
    __shared__ alignas(128) int tile[128];
    __shared__ BlockBarrier barrier;
    const int corner[] = {16 * static_cast<int>(blockIdx.x), 8};
    if (threadIdx.x == 0) init(&barrier, blockDim.x);
    __syncthreads();
    if (threadIdx.x == 0) {
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, &map, corner,
                                  cuda::device::barrier_native_handle(barrier));
    }
    barrier.wait(threadIdx.x == 0 ? cuda::device::barrier_arrive_tx(barrier, 1, sizeof tile)
                                  : barrier.arrive());
    tile[threadIdx.x] = -tile[threadIdx.x];
#ifdef FIXED
    ptx::fence_proxy_async(ptx::space_shared);
#endif
    barrier.arrive_and_wait();
    if (threadIdx.x != 0) return;
    ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, &map, corner, tile);  // <-- here
    ptx::cp_async_bulk_commit_group();
    ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
}

int main() {
    const Matrix matrix(8, 16);
    negate<<<2, 128>>>(matrix.map);
    cudaDeviceSynchronize();
    return matrix.at[255] == 255 && matrix.at[256] == -256 && matrix.at[511] == -511 ? 0 : 1;
}
