// expect: out-of-bounds
// cause: out-of-bounds/bulk-tile
// flags: -arch=sm_90a -std=c++20
// The array in shared memory has only half of the map's tile.
#include "tiles.hpp"

#ifdef FIXED
constexpr int elements = 128;
#else
constexpr int elements = 64;
#endif

__global__ void first_of_tile(const __grid_constant__ CUtensorMap map, int* result) {
    __shared__ alignas(128) int tile[elements];
    const int corner[] = {4, 2};
    LOAD_AND_WAIT(tile, &map, corner);  // <-- here
    *result = tile[0];
}

int main() {
    const Matrix matrix(8, 16);
    first_of_tile<<<1, 1>>>(matrix.map, matrix.at);
    cudaDeviceSynchronize();
    return matrix.at[0] == 68 ? 0 : 1;
}
