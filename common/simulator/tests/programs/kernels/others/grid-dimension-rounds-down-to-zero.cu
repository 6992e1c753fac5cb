// expect: launch-config
// cause: launch-config/empty-grid
// Dividing a height smaller than the block by the block height gives a grid dimension of zero, so the launch
// is refused.
#include <cuda_runtime.h>
#include <vector>

__global__ void invert(int* image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) image[y * width + x] = 5000 - image[y * width + x];
}

int main() {
    const int width = 80, height = 12, n = width * height;
    std::vector<int> in(n), got(n);
    for (int i = 0; i < n; ++i) in[i] = 2 * i + 1;
    int* dImage;
    cudaMalloc(&dImage, n * sizeof(int));
    cudaMemcpy(dImage, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
#ifdef FIXED
    dim3 grid((width + 15) / 16, (height + 15) / 16);
#else
    dim3 grid(width / 16, height / 16);
#endif
    invert<<<grid, dim3(16, 16)>>>(dImage, width, height);  // <-- here
    cudaMemcpy(got.data(), dImage, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dImage);
    for (int i = 0; i < n; ++i)
        if (got[i] != 5000 - in[i]) return 1;
    return 0;
}
