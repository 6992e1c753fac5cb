// expect: crash
// cause: crash/stack-overflow
// Only twelve calls deep, but each has an array of 256 bytes.
static __device__ int search(int depth, int pick) {
    int board[64];
    for (int i = 0; i < 64; ++i) board[i] = (i * pick + depth) % 1000;
    if (depth == 0) return 0;
    const int best = search(depth - 1, board[pick % 64]);  // <-- here
    return board[best % 64];
}

__global__ void play(int* out, int depth) {
    *out = search(depth, 1) & 1;
}

int main() {
#ifdef FIXED
    cudaDeviceSetLimit(cudaLimitStackSize, 8192);
#endif
    int* out;
    cudaMalloc(&out, sizeof(int));
    play<<<1, 1>>>(out, 12);
    cudaFree(out);
}
