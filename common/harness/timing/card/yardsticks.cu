#include "yardsticks.hpp"

namespace {

constexpr int threads = 256;
constexpr int chains = 8;  // Independent, so that no instruction waits for the one before it.

// The factors are parameters, so that the compiler cannot work the result out. Each chain tends to 1.
__global__ void multiply_add_kernel(float* out, int n, float factor, float term) {
    float values[chains];
    for (int chain = 0; chain < chains; ++chain) {
        values[chain] = static_cast<float>(threadIdx.x + chain);
    }
#pragma unroll 64
    for (int round = 0; round < multiply_adds_per_thread / chains; ++round) {
        for (float& value : values) {
            value = fmaf(value, factor, term);
        }
    }
    float sum = 0.0f;
    for (const float value : values) {
        sum += value;
    }
    const int i = blockIdx.x * threads + threadIdx.x;
    if (i < n) {
        out[i] = sum / chains;
    }
}

}  // namespace

void multiply_add(float* out, int n) {
    multiply_add_kernel<<<(n + threads - 1) / threads, threads>>>(out, n, 0.75f, 0.25f);
}
