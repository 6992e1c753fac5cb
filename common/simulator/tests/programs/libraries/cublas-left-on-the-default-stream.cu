// expect: stream-order
// cause: stream-order/library-in-default-stream
// The input is produced in a non-blocking stream, but the cuBLAS handle was never attached to that stream.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <vector>

__global__ void addOne(float* x) {
    x[threadIdx.x] += 1.0f;
}  // <-- here

int main() {
    const int n = 130;
    const float factor = 5.0f;
    std::vector<float> in(n), got(n);
    for (int i = 0; i < n; ++i) in[i] = 2 * i + 3;
    float* dX;
    cudaMalloc(&dX, n * sizeof(float));
    cudaMemcpy(dX, in.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    cudaStream_t stream;
    cublasHandle_t blas;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cublasCreate(&blas);
#ifdef FIXED
    cublasSetStream(blas, stream);
#endif
    addOne<<<1, n, 0, stream>>>(dX);       // <-- here
    cublasSscal(blas, n, &factor, dX, 1);  // <-- here
    cudaDeviceSynchronize();
    cudaMemcpy(got.data(), dX, n * sizeof(float), cudaMemcpyDeviceToHost);
    cublasDestroy(blas);
    cudaStreamDestroy(stream);
    cudaFree(dX);
    for (int i = 0; i < n; ++i)
        if (got[i] != factor * (in[i] + 1.0f)) return 1;
    return 0;
}
