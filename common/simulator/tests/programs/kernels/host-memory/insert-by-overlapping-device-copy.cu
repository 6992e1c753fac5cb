// expect: api-misuse
// cause: api-misuse/overlapping-copy
// Room for a new first element is made with a cudaMemcpy whose source and destination overlap.
#include <cuda_runtime.h>
#include <numeric>
#include <vector>

int main() {
    const int n = 1 << 20;
    std::vector<int> values(n + 1);
    std::iota(values.begin(), values.end(), 1);
    int* dValues;
    cudaMalloc(&dValues, (n + 1) * sizeof(int));
    cudaMemcpy(dValues, values.data(), n * sizeof(int), cudaMemcpyHostToDevice);
#ifdef FIXED
    int* dSpare;
    cudaMalloc(&dSpare, n * sizeof(int));
    cudaMemcpy(dSpare, dValues, n * sizeof(int), cudaMemcpyDeviceToDevice);
    cudaMemcpy(dValues + 1, dSpare, n * sizeof(int), cudaMemcpyDeviceToDevice);
    cudaFree(dSpare);
#else
    cudaMemcpy(dValues + 1, dValues, n * sizeof(int), cudaMemcpyDeviceToDevice);  // <-- here
#endif
    cudaMemset(dValues, 0, sizeof(int));
    cudaMemcpy(values.data(), dValues, (n + 1) * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dValues);
    for (int i = 0; i <= n; ++i)
        if (values[i] != i) return 1;
    return 0;
}
