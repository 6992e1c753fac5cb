// expect: api-misuse
// cause: api-misuse/tensor-map-not-encoded
// flags: -arch=sm_90a -std=c++20
// A map in constant memory is never filled.
#include "tiles.hpp"

#ifdef FIXED
constexpr bool uploads = true;
#else
constexpr bool uploads = false;
#endif

__constant__ CUtensorMap map;

__global__ void first_of_tile(int* result) {
    __shared__ alignas(128) int tile[128];
    const int corner[] = {4, 2};
    LOAD_AND_WAIT(tile, &map, corner);  // <-- here
    *result = tile[0];
}

int main() {
    const Matrix matrix(8, 16);
    if (uploads) cudaMemcpyToSymbol(map, &matrix.map, sizeof map);
    first_of_tile<<<1, 1>>>(matrix.at);
    cudaDeviceSynchronize();
    return matrix.at[0] == 68 ? 0 : 1;
}
