// expect: none
// Nothing is wrong: a decoupled look-back packs status and value into one volatile word for each tile.
#include <cuda_runtime.h>

constexpr int TILES = 24;
constexpr unsigned AGGREGATE = 1u << 30, PREFIX = 2u << 30, VALUE = AGGREGATE - 1;
__device__ unsigned nextTile;

__global__ void offsets(volatile unsigned* state, unsigned* out) {
    __shared__ int tile;
    if (threadIdx.x == 0) tile = atomicAdd(&nextTile, 1u);
    __syncthreads();
    unsigned mine = __syncthreads_count(threadIdx.x <= tile);
    if (threadIdx.x != 0) return;
    state[tile] = AGGREGATE | mine;
    unsigned before = 0;
    for (int look = tile - 1; look >= 0; --look) {
        unsigned word;
        do word = state[look];
        while (word == 0);
        before += word & VALUE;
        if (word & PREFIX) break;
    }
    state[tile] = PREFIX | (before + mine);
    out[tile] = before;
}

int main() {
    unsigned *dState, *dOut, got[TILES];
    cudaMalloc(&dState, sizeof(got));
    cudaMalloc(&dOut, sizeof(got));
    cudaMemset(dState, 0, sizeof(got));
    offsets<<<TILES, 64>>>(dState, dOut);
    cudaMemcpy(got, dOut, sizeof(got), cudaMemcpyDeviceToHost);
    cudaFree(dState);
    cudaFree(dOut);
    for (unsigned t = 0; t < TILES; ++t)
        if (got[t] != t * (t + 1) / 2) return 1;
    return 0;
}
