// expect: use-after-free
// cause: use-after-free/memory
// The lookup table is freed inside the loop, so the second pass uses memory that was already released.
#include <cuda_runtime.h>
#include <vector>

__global__ void addTable(int* data, const int* table, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] += table[i];  // <-- here
}

int main() {
    const int n = 180, passes = 2;
    std::vector<int> in(n), table(n), got(n);
    for (int i = 0; i < n; ++i) {
        in[i] = 7 * i;
        table[i] = i * i + 1;
    }
    int *dData, *dTable;
    cudaMalloc(&dData, n * sizeof(int));
    cudaMalloc(&dTable, n * sizeof(int));
    cudaMemcpy(dData, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(dTable, table.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    for (int pass = 0; pass < passes; ++pass) {
        addTable<<<3, 64>>>(dData, dTable, n);  // <-- here
        cudaMemcpy(got.data(), dData, n * sizeof(int), cudaMemcpyDeviceToHost);
#ifdef FIXED
        if (pass + 1 < passes) continue;
#endif
        cudaFree(dTable);  // <-- here
    }
    cudaFree(dData);
    for (int i = 0; i < n; ++i)
        if (got[i] != in[i] + passes * table[i]) return 1;
    return 0;
}
