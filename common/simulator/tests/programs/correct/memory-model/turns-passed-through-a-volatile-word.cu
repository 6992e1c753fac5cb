// expect: none
// Blocks pass a turn along, and two blocks play ping-pong. Each waits on a volatile word and then writes it,
// but no two wait for the same value, so neither word is a lock.
#include <cuda_runtime.h>

__global__ void in_turn(volatile int* turn, int* total) {
    while (*turn != blockIdx.x) continue;
    __threadfence();
    *total += 1;
    __threadfence();
    *turn = blockIdx.x + 1;
}

__global__ void ping_pong(volatile int* side, int* total) {
    for (int round = 0; round < 3; ++round) {
        while (*side != blockIdx.x) continue;
        __threadfence();
        *total += 1;
        __threadfence();
        *side = 1 - blockIdx.x;
    }
}

int main() {
    int* words;
    cudaMalloc(&words, 3 * sizeof(int));
    cudaMemset(words, 0, 3 * sizeof(int));
    in_turn<<<4, 1>>>(words + 1, words);
    ping_pong<<<2, 1>>>(words + 2, words);
    int total = 0;
    cudaMemcpy(&total, words, sizeof total, cudaMemcpyDeviceToHost);
    cudaFree(words);
    return total != 10;
}
