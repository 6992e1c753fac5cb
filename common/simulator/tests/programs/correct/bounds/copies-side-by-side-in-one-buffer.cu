// expect: none
// Nothing is wrong: device copies within one buffer touch or interleave but never overlap, and fill a 2D
// stack array to its last byte.
#include <cuda_runtime.h>

constexpr int ROWS = 8, WIDTH = 16;
static int seed[ROWS / 2][WIDTH];

int main() {
    for (int r = 0; r < ROWS / 2; ++r)
        for (int x = 0; x < WIDTH; ++x) seed[r][x] = 100 * r + x;
    struct {
        int before;
        int cells[ROWS][WIDTH];
    } got;
    const size_t pitch = WIDTH * sizeof(int);
    int* dCells;
    cudaMalloc(&dCells, ROWS * pitch);
    cudaMemcpy(dCells, &seed[0][0], sizeof(seed), cudaMemcpyHostToDevice);
    cudaMemcpy(dCells + ROWS / 2 * WIDTH, dCells, sizeof(seed), cudaMemcpyDeviceToDevice);
    cudaMemcpy2D(dCells + WIDTH / 2, pitch, dCells, pitch, pitch / 2, ROWS, cudaMemcpyDeviceToDevice);
    cudaMemcpy(got.cells[0], dCells, ROWS * pitch, cudaMemcpyDeviceToHost);
    cudaFree(dCells);
    for (int r = 0; r < ROWS; ++r)
        for (int x = 0; x < WIDTH; ++x)
            if (got.cells[r][x] != seed[r % (ROWS / 2)][x % (WIDTH / 2)]) return 1;
    return 0;
}
