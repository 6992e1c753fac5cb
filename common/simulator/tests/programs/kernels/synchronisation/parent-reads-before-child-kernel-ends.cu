// expect: race stream-order
// The parent kernel uses its child's sums straight after the launch, though it cannot wait for the child.
// flags: -rdc=true
#include <cuda_runtime.h>
#include <vector>

__global__ void multiply(const float* weights, float* sums) {
    atomicAdd(&sums[blockIdx.x], weights[blockIdx.x * blockDim.x + threadIdx.x]);  // <-- here
}

__global__ void activate(const float* sums, float* out) {
    out[threadIdx.x] = fmaxf(sums[threadIdx.x], 0.0f);
}

__global__ void layer(const float* weights, float* sums, float* out, int inputs, int outputs) {
    multiply<<<outputs, inputs>>>(weights, sums);
#ifdef FIXED
    activate<<<1, outputs, 0, cudaStreamTailLaunch>>>(sums, out);
#else
    for (int o = 0; o < outputs; ++o) out[o] = fmaxf(sums[o], 0.0f);  // <-- here
#endif
}

int main() {
    const int inputs = 64, outputs = 8;
    std::vector<float> weights(inputs * outputs, 0.5f), got(outputs);
    float *dWeights, *dSums, *dOut;
    cudaMalloc(&dWeights, weights.size() * sizeof(float));
    cudaMalloc(&dSums, outputs * sizeof(float));
    cudaMalloc(&dOut, outputs * sizeof(float));
    cudaMemcpy(dWeights, weights.data(), weights.size() * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemset(dSums, 0, outputs * sizeof(float));
    layer<<<1, 1>>>(dWeights, dSums, dOut, inputs, outputs);
    cudaMemcpy(got.data(), dOut, outputs * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(dWeights);
    cudaFree(dSums);
    cudaFree(dOut);
    return got == std::vector<float>(outputs, 32.0f) ? 0 : 1;
}
