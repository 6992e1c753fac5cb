// A step that is recorded once as a graph, and launched many times. It keeps its own place in device memory.
#include <cstdio>

#include "cuda_check.hpp"

constexpr int terms = 10;

struct Sequence {
    int position;
    int values[terms];
};

__global__ void next_term_kernel(Sequence* sequence) {
    const int i = sequence->position;
    sequence->values[i] = i < 2 ? 1 : sequence->values[i - 1] + sequence->values[i - 2];
}

__global__ void advance_kernel(Sequence* sequence) {
    sequence->position += 1;
}

cudaGraphExec_t record_step(Sequence* sequence) {
    cudaStream_t stream;
    cudaGraph_t recording;
    cudaGraphExec_t step;
    CUDA_CHECK(cudaStreamCreate(&stream));
    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    next_term_kernel<<<1, 1, 0, stream>>>(sequence);
    advance_kernel<<<1, 1, 0, stream>>>(sequence);
    CUDA_CHECK(cudaStreamEndCapture(stream, &recording));
    CUDA_CHECK(cudaGraphInstantiate(&step, recording));
    CUDA_CHECK(cudaGraphDestroy(recording));
    CUDA_CHECK(cudaStreamDestroy(stream));
    return step;
}

int main() {
    Sequence* sequence = nullptr;
    CUDA_CHECK(cudaMalloc(&sequence, sizeof(Sequence)));
    CUDA_CHECK(cudaMemset(sequence, 0, sizeof(Sequence)));

    const cudaGraphExec_t step = record_step(sequence);
    for (int term = 0; term < terms; ++term) {
        CUDA_CHECK(cudaGraphLaunch(step, 0));
    }
    CUDA_CHECK(cudaGraphExecDestroy(step));

    Sequence result;
    CUDA_CHECK(cudaMemcpy(&result, sequence, sizeof result, cudaMemcpyDeviceToHost));
    for (const int value : result.values) {
        std::printf("%d ", value);
    }
    std::printf("\n");
    CUDA_CHECK(cudaFree(sequence));
}
