// expect: none
// flags: -maxrregcount=64
// The flag makes the compiler fit the kernel into a block of 1,024 threads.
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
    stir<96><<<1, 1024>>>(data, 2);
    return cudaFree(data);
}
