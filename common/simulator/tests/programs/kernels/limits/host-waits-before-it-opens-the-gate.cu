// expect: timeout
// cause: timeout/kernel
// says: is itself waiting
__global__ void gate(const volatile int* go) {
    while (*go == 0) {  // <-- here
    }
}

int main() {
    int* go;
    cudaHostAlloc(&go, sizeof(int), cudaHostAllocMapped);
    *go = 0;
    gate<<<1, 1>>>(go);
#ifndef FIXED
    cudaDeviceSynchronize();
#endif
    *static_cast<volatile int*>(go) = 1;
    cudaFreeHost(go);
}
