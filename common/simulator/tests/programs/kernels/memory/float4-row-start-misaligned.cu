// expect: misaligned
// cause: misaligned/address
// Rows are ten floats long, so every second row starts off a 16-byte boundary and cannot be read as a float4.
#include <cuda_runtime.h>
#include <vector>

__global__ void sumFirstFour(const float* m, float* out, int rows, int cols) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows) return;
    const float* row = m + r * cols;
#ifdef FIXED
    float4 v = make_float4(row[0], row[1], row[2], row[3]);
#else
    float4 v = *reinterpret_cast<const float4*>(row);  // <-- here
#endif
    out[r] = v.x + v.y + v.z + v.w;
}

int main() {
    const int rows = 37, cols = 10;
    std::vector<float> m(rows * cols), want(rows), got(rows);
    for (int i = 0; i < rows * cols; ++i) {
        m[i] = i + 1;
        if (i % cols < 4) want[i / cols] += m[i];
    }
    float *dM, *dOut;
    cudaMalloc(&dM, m.size() * sizeof(float));
    cudaMalloc(&dOut, rows * sizeof(float));
    cudaMemcpy(dM, m.data(), m.size() * sizeof(float), cudaMemcpyHostToDevice);
    sumFirstFour<<<2, 32>>>(dM, dOut, rows, cols);
    cudaMemcpy(got.data(), dOut, rows * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(dM);
    cudaFree(dOut);
    return got == want ? 0 : 1;
}
