// expect: api-misuse
// cause: api-misuse/row-width-in-elements
// cudaMallocPitch is given a width in elements, and only the padding saves the rows.
#include <cuda_runtime.h>

#include <vector>

__global__ void brighten(float* image, size_t pitch) {
    float* row = reinterpret_cast<float*>(reinterpret_cast<char*>(image) + blockIdx.x * pitch);
    row[threadIdx.x] += 1;
}

int main() {
    const int width = 50, height = 7;
    const size_t row_bytes = width * sizeof(float);
    std::vector<float> host(width * height, 2);
    float* image;
    size_t pitch;
#ifdef FIXED
    cudaMallocPitch(&image, &pitch, row_bytes, height);
#else
    cudaMallocPitch(&image, &pitch, width, height);
#endif
    cudaMemcpy2D(image, pitch, host.data(), row_bytes, row_bytes, height, cudaMemcpyDefault);  // <-- here
    brighten<<<height, width>>>(image, pitch);
    cudaMemcpy2D(host.data(), row_bytes, image, pitch, row_bytes, height, cudaMemcpyDeviceToHost);
    cudaFree(image);
    return host.back() == 3 ? 0 : 1;
}
