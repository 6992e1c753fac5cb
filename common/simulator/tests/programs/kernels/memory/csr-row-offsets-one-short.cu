// expect: out-of-bounds
// cause: out-of-bounds/past-the-end
// Only as many row offsets as rows reach the device, although CSR needs one more to close the last row.
#include <cuda_runtime.h>
#include <vector>

__global__ void rowLengths(const int* offsets, int* lengths, int rows) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r < rows) lengths[r] = offsets[r + 1] - offsets[r];  // <-- here
}

int main() {
    const int rows = 45;
    std::vector<int> want(rows), offsets(rows + 1), got(rows);
    for (int r = 0; r < rows; ++r) {
        want[r] = 1 + r * 5 % 7;
        offsets[r + 1] = offsets[r] + want[r];
    }
#ifdef FIXED
    const size_t offsetBytes = (rows + 1) * sizeof(int);
#else
    const size_t offsetBytes = rows * sizeof(int);
#endif
    int *dOffsets, *dLengths;
    cudaMalloc(&dOffsets, offsetBytes);  // <-- here
    cudaMalloc(&dLengths, rows * sizeof(int));
    cudaMemcpy(dOffsets, offsets.data(), offsetBytes, cudaMemcpyHostToDevice);
    rowLengths<<<(rows + 31) / 32, 32>>>(dOffsets, dLengths, rows);
    cudaMemcpy(got.data(), dLengths, rows * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dOffsets);
    cudaFree(dLengths);
    return got == want ? 0 : 1;
}
