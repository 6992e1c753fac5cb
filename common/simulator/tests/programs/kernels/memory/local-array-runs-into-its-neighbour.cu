// expect: out-of-bounds
// cause: out-of-bounds/past-the-end
// The loop runs one step too far, into the next local array.
// says: window[3], but window has only 3 elements
#include <cuda_runtime.h>

__global__ void windows(int* data) {
    int window[3];
    int weights[3] = {1, 2, 1};
#ifdef FIXED
    const int last = 2;
#else
    const int last = 3;
#endif
    for (int k = 0; k <= last; ++k) window[k] = data[k];  // <-- here
    data[4] = window[1] * weights[data[0]];
}

int main() {
    int* data;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemset(data, 0, 64 * sizeof(int));
    windows<<<1, 1>>>(data);
    cudaFree(data);
}
