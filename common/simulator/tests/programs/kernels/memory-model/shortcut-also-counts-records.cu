// expect: race
// cause: race/read-beside-atomic
// The plain read decides more than whether to try the atomic.
#include <cuda_runtime.h>

__global__ void kernel(int* data) {
    const int mine = blockIdx.x + 1;
    if (mine > data[0]) {  // <-- here
#ifdef FIXED
        if (atomicMax(&data[0], mine) < mine) data[mine] = 1;
#else
        atomicMax(&data[0], mine);
        data[mine] = 1;
#endif
    }
}

int main() {
    int* data;
    cudaMalloc(&data, 1024 * sizeof(int));
    cudaMemset(data, 0, 1024 * sizeof(int));
    kernel<<<4, 1>>>(data);
    cudaFree(data);
}
