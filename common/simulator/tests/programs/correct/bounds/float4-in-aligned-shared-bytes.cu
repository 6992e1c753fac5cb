// expect: none
// Nothing is wrong: float4 values go through alignas(16) shared arrays that follow an odd-sized one, and four
// floats are stored one by one off a boundary.
#include <cuda_runtime.h>

constexpr int N = 31;

__global__ void mirror(float* out) {
    __shared__ char sign[N];
    __shared__ alignas(16) unsigned char raw[N * sizeof(float4)];
    __shared__ alignas(16) float staged[4 * N];
    int t = threadIdx.x;
    sign[t] = 1;
    reinterpret_cast<float4*>(raw)[t] = make_float4(4 * t, 4 * t + 1, 4 * t + 2, 4 * t + 3);
    __syncthreads();
    *reinterpret_cast<float4*>(&staged[4 * t]) = reinterpret_cast<float4*>(raw)[N - 1 - t];
    __syncthreads();
    float4 v = *reinterpret_cast<float4*>(&staged[4 * (N - 1 - t)]);
    float* to = out + 4 * t;
    to[0] = v.x * sign[N - 1 - t];
    to[1] = v.y;
    to[2] = v.z;
    to[3] = v.w;
}

int main() {
    float *dOut, got[4 * N];
    cudaMalloc(&dOut, sizeof(got) + sizeof(float));
    mirror<<<1, N>>>(dOut + 1);
    cudaMemcpy(got, dOut + 1, sizeof(got), cudaMemcpyDeviceToHost);
    cudaFree(dOut);
    for (int i = 0; i < 4 * N; ++i)
        if (got[i] != i) return 1;
    return 0;
}
