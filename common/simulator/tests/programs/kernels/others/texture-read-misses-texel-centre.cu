// expect: wrong-result
// With linear filtering a texel's centre is at i + 0.5, so reading at i blends it with its left neighbour.
#include <cuda_runtime.h>
#include <vector>

__global__ void sample(cudaTextureObject_t table, float* out) {
    float x = threadIdx.x;
#ifdef FIXED
    x += 0.5f;
#endif
    out[threadIdx.x] = tex1D<float>(table, x);  // <-- here
}

int main() {
    const int n = 64;
    std::vector<float> values(n), got(n);
    for (int i = 0; i < n; ++i) values[i] = 4.0f * i;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    cudaMallocArray(&array, &format, n);
    cudaMemcpy2DToArray(array, 0, 0, values.data(), n * sizeof(float), n * sizeof(float), 1,
                        cudaMemcpyHostToDevice);
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc reading = {};
    reading.addressMode[0] = cudaAddressModeClamp;
    reading.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t table;
    cudaCreateTextureObject(&table, &resource, &reading, nullptr);
    float* dOut;
    cudaMalloc(&dOut, n * sizeof(float));
    sample<<<1, n>>>(table, dOut);
    cudaMemcpy(got.data(), dOut, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaDestroyTextureObject(table);
    cudaFreeArray(array);
    cudaFree(dOut);
    return got == values ? 0 : 1;
}
