// expect: launch-config
// cause: launch-config/too-many-registers
// A kernel in an unnamed namespace has too many registers for 1,024 threads. The occupancy calls know that.
namespace {
template <int words>
__global__ void stir(unsigned* data, int rounds) {
    unsigned state[words];
#pragma unroll
    for (int j = 0; j < words; ++j) state[j] = threadIdx.x * (2 * j + 1) + j;
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (int j = 0; j < words; ++j) state[j] = state[j] * 5 + (state[(j + 37) % words] >> 3);
    }
    unsigned all = 0;
#pragma unroll
    for (int j = 0; j < words; ++j) all ^= state[j];
    data[threadIdx.x] = all;
}
}  // namespace

int main() {
    unsigned* data;
    cudaMalloc(&data, 1024 * sizeof(unsigned));
    int blocks = 0, threads = 1024;
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, stir<96>);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, stir<96>, threads, 0);
    if (attributes.numRegs < 96 || attributes.maxThreadsPerBlock > 640 || blocks != 0) return 2;
#ifdef FIXED
    cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, stir<96>);
#endif
    stir<96><<<1, threads>>>(data, 2);  // <-- here
    cudaFree(data);
}
