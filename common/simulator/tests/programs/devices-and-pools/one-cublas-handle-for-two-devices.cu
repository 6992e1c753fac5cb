// expect: api-misuse
// cause: api-misuse/library-handle-of-other-device
// The handle is created before its device is chosen.
// says: a handle that was created on device 0
#include <cublas_v2.h>

int main() {
#ifdef FIXED
    cudaSetDevice(1);
#endif
    cublasHandle_t handle;
    cublasCreate(&handle);
    cudaSetDevice(1);
    float* x;
    cudaMalloc(&x, 32 * sizeof(float));
    cudaMemset(x, 0, 32 * sizeof(float));
    float sum = 1;
    cublasSasum(handle, 32, x, 1, &sum);  // <-- here
    cublasDestroy(handle);
    cudaFree(x);
    return sum == 0 ? 0 : 1;
}
