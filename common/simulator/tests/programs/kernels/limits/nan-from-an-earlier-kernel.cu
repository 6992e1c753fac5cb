// expect: nan
// says: computed 0 / 0
// The sigmoid's overflow is harmless. The NaN is from an empty group's mean, a kernel before the one that is
// read.
#include <cmath>

__global__ void means(double* mean, float steep) {
    const float gate = 1 / (1 + expf(steep));
    const double count = threadIdx.x;
#ifdef FIXED
    mean[threadIdx.x] = count > 0 ? gate * count / count : 0;
#else
    mean[threadIdx.x] = gate * count / count;  // <-- here
#endif
}

__global__ void shift(const double* mean, float* out) {
    out[threadIdx.x] = mean[threadIdx.x] + 1;
}

int main() {
    double* mean;
    float* out;
    cudaMalloc(&mean, 32 * sizeof(double));
    cudaMallocManaged(&out, 32 * sizeof(float));
    means<<<1, 32>>>(mean, 200);
    shift<<<1, 32>>>(mean, out);
    cudaDeviceSynchronize();
    const bool bad = std::isnan(out[0]);
    cudaFree(mean);
    cudaFree(out);
    return bad;
}
