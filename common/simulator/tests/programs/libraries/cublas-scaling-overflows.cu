// expect: nan
// says: cublasSscal was given finite values
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <cmath>

int main() {
#ifdef FIXED
    const float factor = 1e10f;
#else
    const float factor = 1e20f;
#endif
    const float values[] = {factor, 1, 2, 3};
    float* x;
    cudaMalloc(&x, sizeof values);
    cudaMemcpy(x, values, sizeof values, cudaMemcpyHostToDevice);
    cublasHandle_t handle;
    cublasCreate(&handle);
    float got = 0;
    cublasSscal(handle, 4, &factor, x, 1);  // <-- here
    cudaMemcpy(&got, x, sizeof got, cudaMemcpyDeviceToHost);
    cublasDestroy(handle);
    cudaFree(x);
    return std::isinf(got);
}
