// expect: out-of-bounds
// cause: out-of-bounds/leaves-row
// The last column swaps with a neighbour that it does not have.
// says: used cells with a column of 5
__device__ void order(int& low, int& high) {
    const int least = min(low, high);
    high = max(low, high);
    low = least;
}

__global__ void sort_pairs(int* data) {
    __shared__ int cells[4][5];
    const int y = threadIdx.y, x = 2 * threadIdx.x;
    cells[y][x] = data[x];
    if (x < 4) cells[y][x + 1] = data[x + 1];
    __syncthreads();
#ifdef FIXED
    if (x < 4) order(cells[y][x], cells[y][x + 1]);
#else
    order(cells[y][x], cells[y][x + 1]);  // <-- here
#endif
}

int main() {
    int* data;
    cudaMalloc(&data, 256 * sizeof(int));
    cudaMemset(data, 0, 256 * sizeof(int));
    sort_pairs<<<1, dim3(3, 4)>>>(data);
    cudaFree(data);
}
