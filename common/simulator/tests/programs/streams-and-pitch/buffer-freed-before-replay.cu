// expect: use-after-free
// cause: use-after-free/memory
// A graph keeps the pointer that it was captured with, and that buffer is freed before the launch.
#include <cuda_runtime.h>

__global__ void count_up(int* data, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] = i;  // <-- here
}

int main() {
    int* scratch;
    cudaMalloc(&scratch, 64 * sizeof(int));
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    count_up<<<1, 64, 0, stream>>>(scratch, 64);
    cudaStreamEndCapture(stream, &graph);
#ifndef FIXED
    cudaFree(scratch);
    scratch = nullptr;
#endif
    cudaGraphExec_t executable;
    cudaGraphInstantiate(&executable, graph, 0);
    for (int round = 0; round < 3; ++round) cudaGraphLaunch(executable, stream);
    cudaStreamSynchronize(stream);
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
    return cudaFree(scratch) == cudaSuccess ? 0 : 1;
}
