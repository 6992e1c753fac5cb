// expect: out-of-bounds
// cause: out-of-bounds/past-the-end
// The element count is used as the byte count, so the device array is an eighth of the size the kernel
// assumes.
#include <cuda_runtime.h>
#include <vector>

__global__ void halve(double* mass, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) mass[i] *= 0.5;  // <-- here
}

int main() {
    const int n = 200;
#ifdef FIXED
    const size_t bytes = n * sizeof(double);
#else
    const size_t bytes = n;
#endif
    std::vector<double> mass(n), got(n);
    for (int i = 0; i < n; ++i) mass[i] = 7 * i + 3;
    double* dMass;
    cudaMalloc(&dMass, bytes);  // <-- here
    cudaMemcpy(dMass, mass.data(), bytes, cudaMemcpyHostToDevice);
    halve<<<(n + 63) / 64, 64>>>(dMass, n);
    cudaMemcpy(got.data(), dMass, bytes, cudaMemcpyDeviceToHost);
    cudaFree(dMass);
    for (int i = 0; i < n; ++i)
        if (got[i] != mass[i] * 0.5) return 1;
    return 0;
}
