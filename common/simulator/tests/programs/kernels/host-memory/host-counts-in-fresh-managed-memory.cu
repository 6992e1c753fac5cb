// expect: uninitialized
// cause: uninitialized/read-by-the-host
// The host adds to bins in a large managed allocation that nothing has cleared.
// says: The host read bins[1]
int main() {
    int* bins;
    cudaMallocManaged(&bins, 1 << 30);
    bins[0] = 0;
#ifdef FIXED
    bins[1] = 0;
#endif
    for (int i = 0; i < 10; ++i) ++bins[i % 2];  // <-- here
    cudaFree(bins);
}
