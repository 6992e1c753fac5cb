// expect: stream-order
// cause: stream-order/host-threads-in-no-order
// Two host threads serve requests that arrive at different times in their per-thread streams, with one
// scratch buffer and no lock.
#include <cuda_runtime.h>
#include <chrono>
#include <mutex>
#include <thread>

constexpr int N = 128;
std::mutex scratchLock;

__global__ void table(int* scratch, int factor) {
    scratch[threadIdx.x] = factor * threadIdx.x;  // <-- here
}

void serve(int* dScratch, int factor, int arrivesAfterMs, bool* right) {
    std::this_thread::sleep_for(std::chrono::milliseconds(arrivesAfterMs));
#ifdef FIXED
    std::lock_guard<std::mutex> guard(scratchLock);
#endif
    int got[N];
    table<<<1, N, 0, cudaStreamPerThread>>>(dScratch, factor);                                 // <-- here
    cudaMemcpyAsync(got, dScratch, sizeof(got), cudaMemcpyDeviceToHost, cudaStreamPerThread);  // <-- here
    cudaStreamSynchronize(cudaStreamPerThread);
    *right = got[N - 1] == factor * (N - 1);
}

int main() {
    int* dScratch;
    cudaMalloc(&dScratch, N * sizeof(int));
    bool right[2] = {};
    std::thread a(serve, dScratch, 3, 0, &right[0]);
    std::thread b(serve, dScratch, 5, 300, &right[1]);
    a.join();
    b.join();
    cudaFree(dScratch);
    return right[0] && right[1] ? 0 : 1;
}
