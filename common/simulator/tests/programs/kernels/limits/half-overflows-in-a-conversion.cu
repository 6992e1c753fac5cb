// expect: nan
// says: too large for a half
#include <cuda_fp16.h>

#include <cmath>

__global__ void narrow(__half* out, float scale) {
    out[threadIdx.x] = __float2half(scale * threadIdx.x);  // <-- here
}

int main() {
    __half* out;
    __half got[32];
    cudaMalloc(&out, sizeof got);
#ifdef FIXED
    narrow<<<1, 32>>>(out, 1000);
#else
    narrow<<<1, 32>>>(out, 3000);
#endif
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    cudaFree(out);
    return std::isinf(__half2float(got[31]));
}
