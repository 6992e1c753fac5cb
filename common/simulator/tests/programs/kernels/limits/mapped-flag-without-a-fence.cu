// expect: stream-order
// cause: stream-order/flag-without-fence
// The flag may reach the host before the result does.
__global__ void answer(int* result, volatile int* done) {
    *result = 42;
#ifdef FIXED
    __threadfence_system();
#endif
    *done = 1;
}

int main() {
    int* box;
    cudaHostAlloc(&box, 2 * sizeof(int), cudaHostAllocMapped);
    volatile int* done = box + 1;
    *done = 0;
    answer<<<1, 1>>>(box, done);
    while (*done == 0) {
    }
    const int got = *box;  // <-- here
    cudaFreeHost(box);
    return got != 42;
}
