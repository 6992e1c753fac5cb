// expect: race
// cause: race/missing-acquire
// The flag is released, but a relaxed load acquires nothing.
#include <cuda/atomic>

#ifdef FIXED
constexpr auto order = cuda::memory_order_acquire;
#else
constexpr auto order = cuda::memory_order_relaxed;
#endif

__global__ void kernel(int* data) {
    cuda::atomic_ref<int, cuda::thread_scope_device> ready(data[0]);
    if (blockIdx.x == 0) {
        data[1] = 5;
        ready.store(1, cuda::memory_order_release);
    } else {
        while (ready.load(order) == 0) {
        }
        data[2] = data[1];  // <-- here
    }
}

int main() {
    int* data;
    cudaMalloc(&data, 1024 * sizeof(int));
    cudaMemset(data, 0, 1024 * sizeof(int));
    kernel<<<2, 1>>>(data);
    cudaFree(data);
}
