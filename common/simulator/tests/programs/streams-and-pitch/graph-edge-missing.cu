// expect: stream-order
// cause: stream-order/missing-graph-edge
// The download depends on the upload, but not on the kernel between them.
#include <cuda_runtime.h>

__global__ void scale(int* data, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] *= 3;
}

int main() {
    int n = 256;
    const size_t bytes = n * sizeof(int);
    int *host, *data;
    cudaMallocHost(&host, bytes);
    cudaMalloc(&data, bytes);
    for (int i = 0; i < n; ++i) host[i] = i;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    void* arguments[] = {&data, &n};
    const cudaKernelNodeParams launch{reinterpret_cast<void*>(scale), 1, 256, 0, arguments, nullptr};
    cudaGraphNode_t up, work, down;
    cudaGraphAddMemcpyNode1D(&up, graph, nullptr, 0, data, host, bytes, cudaMemcpyHostToDevice);
    cudaGraphAddKernelNode(&work, graph, &up, 1, &launch);
#ifdef FIXED
    cudaGraphAddMemcpyNode1D(&down, graph, &work, 1, host, data, bytes, cudaMemcpyDeviceToHost);
#else
    cudaGraphAddMemcpyNode1D(&down, graph, &up, 1, host, data, bytes, cudaMemcpyDeviceToHost);  // <-- here
#endif
    cudaGraphExec_t executable;
    cudaGraphInstantiate(&executable, graph, 0);
    for (int round = 0; round < 3; ++round) cudaGraphLaunch(executable, stream);
    cudaStreamSynchronize(stream);
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
    const bool right = host[5] == 135;
    cudaFree(data);
    cudaFreeHost(host);
    return right ? 0 : 1;
}
