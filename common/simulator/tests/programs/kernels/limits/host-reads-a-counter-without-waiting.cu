// expect: stream-order
// cause: stream-order/host-does-not-wait
// With the fix, the host's plain read only prepares a compare-and-swap beside the kernel's atomics.
__global__ void count(int* counter) {
    atomicAdd_system(counter, 1);
}

int main() {
    int* counter;
    cudaMallocManaged(&counter, sizeof(int));
    *counter = 0;
    count<<<2, 32>>>(counter);
    __sync_fetch_and_add(counter, 1);
    int seen = *counter;  // <-- here
#ifdef FIXED
    while (
        !__atomic_compare_exchange_n(counter, &seen, seen + 1, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    }
#endif
    cudaDeviceSynchronize();
    seen = *counter;
    cudaFree(counter);
    return seen != 66;
}
