// expect: race
// cause: race/volatile-without-fence
// The message and its flag are both volatile, but no fence lies between them, so the reader may see the flag
// first.
#include <cuda_runtime.h>

constexpr int WORDS = 40;
struct Post {
    volatile int sent;
    volatile int words[WORDS];
    int checksum;
};

__device__ void fence() {
#ifdef FIXED
    __threadfence();
#endif
}

__global__ void exchange(Post* p) {
    if (blockIdx.x == 0) {
        for (int i = 0; i < WORDS; ++i) p->words[i] = i + 1;  // <-- here
        fence();
        p->sent = 1;  // <-- here
    } else {
        while (p->sent == 0) {
        }
        fence();
        for (int i = WORDS - 1; i >= 0; --i) p->checksum += p->words[i];  // <-- here
    }
}

int main() {
    Post *dPost, got{};
    cudaMalloc(&dPost, sizeof(Post));
    cudaMemset(dPost, 0, sizeof(Post));
    exchange<<<2, 1>>>(dPost);
    cudaMemcpy(&got, dPost, sizeof(Post), cudaMemcpyDeviceToHost);
    cudaFree(dPost);
    return got.checksum == WORDS * (WORDS + 1) / 2 ? 0 : 1;
}
