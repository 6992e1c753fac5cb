// Kernels that arithmetic limits.
#pragma once

#include "memory.cuh"

__global__ void polynomial(const double* in, double* out) {
    const double x = 0.25 * in[global_index()];
    double sum = 1;
    for (int power = 0; power < 300; ++power) sum = sum * x + 0.5;
    out[global_index()] = sum;
}

__global__ void cube_roots(const double* in, double* out) {
    const double value = 2 + in[global_index()];
    double root = value;
    for (int step = 0; step < 24; ++step) root = (2 * root + value / (root * root)) / 3;
    out[global_index()] = root;
}

__global__ void option_prices(const float* in, float* out) {
    const float price = 50 + in[global_index()];
    float total = 0;
    for (int month = 1; month <= 4; ++month) {
        const float years = month / 12.0f + 0.001f * price;
        const float spread = 0.3f * sqrtf(years);
        const float upper = (logf(price / 100) + 0.065f * years) / spread;
        total += price * normcdff(upper) - 100 * expf(-0.02f * years) * normcdff(upper - spread);
    }
    out[global_index()] = total;
}

__global__ void waves(const float* in, float* out) {
    const float x = 0.01f * in[global_index()];
    float sum = 0;
    for (int harmonic = 1; harmonic <= 48; ++harmonic)
        sum += __sinf(harmonic * x) * __expf(-0.1f * harmonic * x);
    out[global_index()] = sum;
}

__global__ void mandelbrot(int* steps, int side) {
    const int x = global_index();
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const float2 point{3.0f * x / side - 2.2f, 3.0f * y / side - 1.5f};
    float2 z{0, 0};
    int step = 0;
    for (; step < 256 && z.x * z.x + z.y * z.y < 4; ++step)
        z = {z.x * z.x - z.y * z.y + point.x, 2 * z.x * z.y + point.y};
    steps[y * side + x] = step;
}
