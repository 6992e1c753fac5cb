// expect: stream-order
// cause: stream-order/missing-graph-edge
// A captured fork is joined only after the download that needs both halves.
#include <cuda_runtime.h>

__global__ void scale(int* data, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] *= 3;
}

int main() {
    const int n = 256;
    const size_t bytes = n * sizeof(int);
    int *host, *data;
    cudaMallocHost(&host, bytes);
    cudaMalloc(&data, bytes);
    for (int i = 0; i < n; ++i) host[i] = i;
    cudaStream_t stream, side;
    cudaStreamCreate(&stream);
    cudaStreamCreate(&side);
    cudaEvent_t fork, join;
    cudaEventCreate(&fork);
    cudaEventCreate(&join);
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(data, host, bytes, cudaMemcpyHostToDevice, stream);
    cudaEventRecord(fork, stream);
    cudaStreamWaitEvent(side, fork);
    scale<<<1, n, 0, stream>>>(data, n / 2);
    scale<<<1, n, 0, side>>>(data + n / 2, n / 2);
    cudaEventRecord(join, side);
#ifdef FIXED
    cudaStreamWaitEvent(stream, join);
#endif
    cudaMemcpyAsync(host, data, bytes, cudaMemcpyDeviceToHost, stream);  // <-- here
    cudaStreamWaitEvent(stream, join);
    cudaStreamEndCapture(stream, &graph);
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
