// expect: stream-order
// cause: stream-order/host-does-not-wait
// Two staging buffers take turns, and the host refills one without waiting for its last upload.
#include <cuda_runtime.h>

__global__ void scale(int* data, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] *= 3;
}

int main() {
    const int n = 64, frames = 6;
    int *staging, *data;
    cudaMallocHost(&staging, 2 * n * sizeof(int));
    cudaMalloc(&data, frames * n * sizeof(int));
    cudaStream_t streams[2];
    for (int i = 0; i < 2; ++i) cudaStreamCreate(&streams[i]);
    for (int frame = 0; frame < frames; ++frame) {
        int* slot = staging + frame % 2 * n;
#ifdef FIXED
        cudaStreamSynchronize(streams[frame % 2]);
#endif
        for (int i = 0; i < n; ++i) slot[i] = frame;  // <-- here
        cudaMemcpyAsync(data + frame * n, slot, n * sizeof(int), cudaMemcpyHostToDevice, streams[frame % 2]);
        scale<<<1, n, 0, streams[frame % 2]>>>(data + frame * n, n);
    }
    int last = 0;
    cudaMemcpy(&last, data + frames * n - 1, sizeof last, cudaMemcpyDeviceToHost);
    cudaFree(data);
    cudaFreeHost(staging);
    return last == 15 ? 0 : 1;
}
