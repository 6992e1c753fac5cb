// expect: misaligned
// cause: misaligned/tile-corner
// flags: -arch=sm_90a -std=c++20
// A corner is given as a row and a column.
#include "tiles.hpp"

#ifdef FIXED
#define CORNER \
    { 4, 2 }
#else
#define CORNER \
    { 2, 4 }
#endif

__global__ void first_of_tile(const __grid_constant__ CUtensorMap map, int* result) {
    __shared__ alignas(128) int tile[128];
    const int corner[] = CORNER;
    LOAD_AND_WAIT(tile, &map, corner);  // <-- here
    *result = tile[0];
}

int main() {
    const Matrix matrix(8, 16);
    first_of_tile<<<1, 1>>>(matrix.map, matrix.at);
    cudaDeviceSynchronize();
    return matrix.at[0] == 68 ? 0 : 1;
}
