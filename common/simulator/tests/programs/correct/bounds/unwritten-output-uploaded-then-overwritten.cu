// expect: none
// Nothing is wrong: an unwritten output is uploaded and then overwritten, and calloc's zeros and a fill
// pattern are real data.
#include <cuda_runtime.h>
#include <cstdlib>
#include <cstring>

constexpr int N = 256;

__global__ void combine(const int* zeros, const unsigned char* bytes, int* out) {
    out[threadIdx.x] = zeros[threadIdx.x] + bytes[4 * threadIdx.x];
}

int main() {
    int* zeros = static_cast<int*>(calloc(N, sizeof(int)));
    int* out = static_cast<int*>(malloc(N * sizeof(int)));
    unsigned char bytes[4 * N];
    for (int i = 0; i < N; ++i) memset(bytes + 4 * i, i, 4);
    int *dZeros, *dOut;
    unsigned char* dBytes;
    cudaMalloc(&dZeros, N * sizeof(int));
    cudaMalloc(&dOut, N * sizeof(int));
    cudaMalloc(&dBytes, sizeof(bytes));
    cudaMemcpy(dZeros, zeros, N * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(dOut, out, N * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(dBytes, bytes, sizeof(bytes), cudaMemcpyHostToDevice);
    combine<<<1, N>>>(dZeros, dBytes, dOut);
    cudaMemcpy(out, dOut, N * sizeof(int), cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int i = 0; i < N; ++i) wrong += out[i] != i;
    cudaFree(dZeros);
    cudaFree(dOut);
    cudaFree(dBytes);
    free(zeros);
    free(out);
    return wrong != 0;
}
