// expect: out-of-bounds
// cause: out-of-bounds/pitch-in-elements
// The kernel adds the pitch to a float pointer.
#include <cuda_runtime.h>

#include <vector>

__global__ void brighten(float* image, size_t pitch) {
#ifdef FIXED
    pitch /= sizeof(float);
#endif
    image[blockIdx.x * pitch + threadIdx.x] += 1;  // <-- here
}

int main() {
    const int width = 50, height = 7;
    const size_t row_bytes = width * sizeof(float);
    std::vector<float> host(width * height, 2);
    float* image;
    size_t pitch;
    cudaMallocPitch(&image, &pitch, row_bytes, height);
    cudaMemcpy2D(image, pitch, host.data(), row_bytes, row_bytes, height, cudaMemcpyHostToDevice);
    brighten<<<height, width>>>(image, pitch);
    cudaMemcpy2D(host.data(), row_bytes, image, pitch, row_bytes, height, cudaMemcpyDeviceToHost);
    cudaFree(image);
    return host.back() == 3 ? 0 : 1;
}
