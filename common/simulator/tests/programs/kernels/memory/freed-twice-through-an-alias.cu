// expect: use-after-free
// cause: use-after-free/double-free
// Two names for one allocation are both freed.
// says: already been freed
#include <cuda_runtime.h>

int main() {
    int* data;
    cudaMalloc(&data, 64);
    int* alias = data;
    cudaFree(alias);
#ifndef FIXED
    cudaFree(data);  // <-- here
#endif
}
