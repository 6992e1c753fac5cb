// expect: race
// cause: race/read-beside-atomic
// Each thread books its rise over a plain read of the maximum instead of over what atomicMax returns, so
// rises count twice.
#include <cuda_runtime.h>

__global__ void raise(int* level, int* rises) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int mine = i * 37 % 512;
#ifdef FIXED
    int before = atomicMax(level, mine);
#else
    int before = *level;     // <-- here
    atomicMax(level, mine);  // <-- here
#endif
    rises[i] = max(mine - before, 0);
}

int main() {
    const int n = 512;
    int *dLevel, *dRises, rises[n], total = 0;
    cudaMalloc(&dLevel, sizeof(int));
    cudaMalloc(&dRises, sizeof(rises));
    cudaMemset(dLevel, 0, sizeof(int));
    raise<<<n / 64, 64>>>(dLevel, dRises);
    cudaMemcpy(rises, dRises, sizeof(rises), cudaMemcpyDeviceToHost);
    cudaFree(dLevel);
    cudaFree(dRises);
    for (int r : rises) total += r;
    return total == 511 ? 0 : 1;
}
