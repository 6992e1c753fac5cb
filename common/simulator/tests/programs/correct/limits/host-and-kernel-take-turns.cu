// expect: none
// A kernel serves the host's requests through mapped memory, while a copy and a second kernel wait behind it.
#include <cuda/atomic>

struct Mailbox {
    cuda::atomic<int> asked, answered;
    int value;
};

__global__ void serve(Mailbox* box, int rounds, int* last) {
    for (int round = 1; round <= rounds; ++round) {
        while (box->asked.load(cuda::memory_order_acquire) != round) {
        }
        *last = box->value *= 2;
        box->answered.store(round, cuda::memory_order_release);
    }
}

__global__ void add_one(int* value) {
    ++*value;
}

int main() {
    constexpr int rounds = 50;
    Mailbox* box;
    int *last, *got;
    cudaStream_t stream;
    cudaHostAlloc(&box, sizeof(Mailbox), cudaHostAllocMapped);
    cudaMallocHost(&got, sizeof(int));
    cudaMalloc(&last, sizeof(int));
    cudaStreamCreate(&stream);
    box->asked = box->answered = 0;
    serve<<<1, 1, 0, stream>>>(box, rounds, last);
    add_one<<<1, 1, 0, stream>>>(last);
    cudaMemcpyAsync(got, last, sizeof(int), cudaMemcpyDeviceToHost, stream);
    int wrong = 0;
    for (int round = 1; round <= rounds; ++round) {
        wrong += cudaStreamQuery(stream) != cudaErrorNotReady;
        box->value = round;
        box->asked.store(round, cuda::memory_order_release);
        while (box->answered.load(cuda::memory_order_acquire) != round) {
        }
        wrong += box->value != 2 * round;
    }
    cudaStreamSynchronize(stream);
    wrong += *got != 2 * rounds + 1;
    cudaStreamDestroy(stream);
    cudaFree(last);
    cudaFreeHost(got);
    cudaFreeHost(box);
    return wrong;
}
