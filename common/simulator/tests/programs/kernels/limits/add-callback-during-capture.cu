// expect: api-misuse
// cause: api-misuse/capture-callback
// cudaStreamAddCallback cannot be captured into a graph; cudaLaunchHostFunc can.
#include <cuda_runtime.h>

__global__ void step(int* value) {
    *value += 1;
}

void CUDART_CB countOld(cudaStream_t, cudaError_t, void* calls) {
    ++*static_cast<int*>(calls);
}
void CUDART_CB countNew(void* calls) {
    ++*static_cast<int*>(calls);
}

int main() {
    int *dValue, value = 0, calls = 0;
    cudaMalloc(&dValue, sizeof(int));
    cudaMemset(dValue, 0, sizeof(int));
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    step<<<1, 1, 0, stream>>>(dValue);
#ifdef FIXED
    cudaLaunchHostFunc(stream, countNew, &calls);
#else
    cudaStreamAddCallback(stream, countOld, &calls, 0);  // <-- here
#endif
    cudaGraph_t graph;
    if (cudaStreamEndCapture(stream, &graph) != cudaSuccess) return 1;
    cudaGraphExec_t exec;
    cudaGraphInstantiate(&exec, graph, 0);
    for (int i = 0; i < 3; ++i) cudaGraphLaunch(exec, stream);
    cudaStreamSynchronize(stream);
    cudaMemcpy(&value, dValue, sizeof(int), cudaMemcpyDeviceToHost);
    cudaGraphExecDestroy(exec);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
    cudaFree(dValue);
    return value == 3 && calls == 3 ? 0 : 1;
}
