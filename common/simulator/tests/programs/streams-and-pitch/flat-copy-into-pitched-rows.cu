// expect: uninitialized
// cause: uninitialized/padding
// A plain cudaMemcpy packs the rows end to end.
#include <cuda_runtime.h>

#include <vector>

__global__ void brighten(float* image, size_t pitch) {
    float* row = reinterpret_cast<float*>(reinterpret_cast<char*>(image) + blockIdx.x * pitch);
    row[threadIdx.x] += 1;  // <-- here
}

int main() {
    const int width = 50, height = 7;
    const size_t row_bytes = width * sizeof(float);
    std::vector<float> host(width * height, 2);
    float* image;
    size_t pitch;
    cudaMallocPitch(&image, &pitch, row_bytes, height);
#ifdef FIXED
    cudaMemcpy2D(image, pitch, host.data(), row_bytes, row_bytes, height, cudaMemcpyHostToDevice);
#else
    cudaMemcpy(image, host.data(), row_bytes * height, cudaMemcpyHostToDevice);
#endif
    brighten<<<height, width>>>(image, pitch);
    cudaMemcpy2D(host.data(), row_bytes, image, pitch, row_bytes, height, cudaMemcpyDeviceToHost);
    cudaFree(image);
    return host.back() == 3 ? 0 : 1;
}
