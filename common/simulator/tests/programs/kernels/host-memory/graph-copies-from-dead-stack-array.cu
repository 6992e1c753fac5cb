// expect: use-after-free
// cause: use-after-free/graph-local-variable
// A captured copy keeps the address of a local array, which is gone by the time the graph is launched.
#include <cuda_runtime.h>

__global__ void volume(const int* shape, int* out) {
    *out = shape[0] * shape[1] * shape[2];
}

__attribute__((noinline)) void enqueue(int* dShape, int* dOut, cudaStream_t stream) {
#ifdef FIXED
    static
#endif
        int shape[3] = {4, 5, 6};
    cudaMemcpyAsync(dShape, shape, sizeof shape, cudaMemcpyHostToDevice, stream);  // <-- here
    volume<<<1, 1, 0, stream>>>(dShape, dOut);
}

int main() {
    int *dShape, *dOut, got = 0;
    cudaMalloc(&dShape, 3 * sizeof(int));
    cudaMalloc(&dOut, sizeof(int));
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    enqueue(dShape, dOut, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&exec, graph, 0);
    cudaGraphLaunch(exec, stream);  // <-- here
    cudaStreamSynchronize(stream);
    cudaMemcpy(&got, dOut, sizeof(int), cudaMemcpyDeviceToHost);
    cudaGraphExecDestroy(exec);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
    cudaFree(dShape);
    cudaFree(dOut);
    return got == 120 ? 0 : 1;
}
