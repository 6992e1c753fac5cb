// expect: none
// Nothing is wrong: unwritten padding and unused slots of a malloc buffer are uploaded, copied and
// downloaded, but never used.
#include <cuda_runtime.h>
#include <cstdlib>

struct Entry {
    char tag;
    double weight;
    short count;
    int spare[2];
};

__global__ void reverse(const Entry* in, Entry* out, int n) {
    Entry e = in[threadIdx.x];
    e.weight *= e.count;
    out[n - 1 - threadIdx.x] = e;
}

int main() {
    const int n = 20, capacity = 32;
    Entry* entries = static_cast<Entry*>(malloc(capacity * sizeof(Entry)));
    for (int i = 0; i < n; ++i) {
        entries[i].tag = 'a' + i;
        entries[i].weight = 0.5;
        entries[i].count = i;
    }
    Entry *dIn, *dOut;
    cudaMalloc(&dIn, capacity * sizeof(Entry));
    cudaMalloc(&dOut, capacity * sizeof(Entry));
    cudaMemcpy(dIn, entries, capacity * sizeof(Entry), cudaMemcpyHostToDevice);
    reverse<<<1, n>>>(dIn, dOut, n);
    cudaMemcpy(entries, dOut, n * sizeof(Entry), cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int i = 0; i < n; ++i)
        wrong += entries[n - 1 - i].tag != 'a' + i || entries[n - 1 - i].weight != 0.5 * i;
    cudaFree(dIn);
    cudaFree(dOut);
    free(entries);
    return wrong != 0;
}
