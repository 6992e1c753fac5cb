// expect: out-of-bounds
// cause: out-of-bounds/leaves-member
// A bin of -1 counts in the member before the array, which a pointer in another struct leads to.
// says: bins has only 8 elements
struct Histogram {
    int total;
    int bins[8];
};

struct Job {
    int shift;
    Histogram* histogram;
};

__global__ void count(Job job) {
    const int bin = static_cast<int>(threadIdx.x) - job.shift;
#ifdef FIXED
    atomicAdd(&job.histogram->bins[max(bin, 0)], 1);
#else
    atomicAdd(&job.histogram->bins[bin], 1);  // <-- here
#endif
}

int main() {
    int* data;
    cudaMalloc(&data, 256 * sizeof(int));
    cudaMemset(data, 0, 256 * sizeof(int));
    count<<<1, 8>>>({1, reinterpret_cast<Histogram*>(data)});
    cudaFree(data);
}
