// expect: misaligned
// cause: misaligned/missing-alignas
// A shared byte array with no alignas follows one of 33 bytes, and is used as doubles.
#include <cuda_runtime.h>

constexpr int N = 33;

__global__ void reverseKept(double* out) {
    __shared__ char keep[N];
#ifdef FIXED
    __shared__ alignas(double) char raw[N * sizeof(double)];
#else
    __shared__ char raw[N * sizeof(double)];  // <-- here
#endif
    double* values = reinterpret_cast<double*>(raw);
    int t = threadIdx.x;
    keep[t] = t % 2;
    values[t] = 0.5 * t;  // <-- here
    __syncthreads();
    out[t] = keep[N - 1 - t] ? values[N - 1 - t] : -1.0;
}

int main() {
    double *dOut, got[N] = {};
    cudaMalloc(&dOut, sizeof(got));
    reverseKept<<<1, N>>>(dOut);
    cudaMemcpy(got, dOut, sizeof(got), cudaMemcpyDeviceToHost);
    cudaFree(dOut);
    for (int t = 0; t < N; ++t)
        if (got[t] != (t % 2 ? 0.5 * (N - 1 - t) : -1.0)) return 1;
    return 0;
}
