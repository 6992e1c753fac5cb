// expect: timeout
// cause: timeout/kernel
// The loop's values keep changing, but it comes no closer to its end.
__global__ void count_down(unsigned* total, unsigned last) {
    unsigned sum = 0;
#ifdef FIXED
    for (unsigned i = 10; i > last; --i) sum += i;
#else
    for (unsigned i = 10; i >= last; --i) sum += i;  // <-- here
#endif
    *total = sum;
}

int main() {
    unsigned* total;
    cudaMalloc(&total, sizeof(unsigned));
    count_down<<<1, 1>>>(total, 0);
    cudaFree(total);
}
