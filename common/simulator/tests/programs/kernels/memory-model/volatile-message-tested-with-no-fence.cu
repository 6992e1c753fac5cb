// expect: race
// cause: race/volatile-without-fence
// The reader waits for the flag and then tests the message, which no fence has put before the flag.
#include <cuda_runtime.h>

__global__ void kernel(volatile int* data) {
    if (blockIdx.x == 0) {
        data[1] = 42;
#ifdef FIXED
        __threadfence();
#endif
        data[0] = 1;
    } else {
        while (data[0] == 0) {
        }
        __threadfence();
        if (data[1] == 42) data[2] = 1;  // <-- here
    }
}

int main() {
    int* data;
    cudaMalloc(&data, 4 * sizeof(int));
    cudaMemset(data, 0, 4 * sizeof(int));
    kernel<<<2, 1>>>(data);
    cudaFree(data);
}
