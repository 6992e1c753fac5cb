// expect: race
// cause: race/earlier-kernel-not-awaited
// says: the kernel scale writes it
// flags: -arch=sm_90a -std=c++20
// Before its wait, it may read what the kernel ahead only reads. One warp may wait for the block.
#include "rows.hpp"

__global__ void scale(int* data) {
    cudaTriggerProgrammaticLaunchCompletion();
    data[threadIdx.x] *= data[row];
}

__global__ void shift(int* data) {
    const int term = data[row];
#ifdef FIXED
    if (threadIdx.x >= row) cudaGridDependencySynchronize();
#endif
    __syncthreads();
    if (threadIdx.x < row) data[threadIdx.x] += term;  // <-- here
}

int main() {
    const Rows rows;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t configuration{1, 2 * row, 0, stream, &early, 1};
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    scale<<<1, row, 0, stream>>>(rows.at);
    cudaLaunchKernelEx(&configuration, shift, rows.at);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphExec_t both;
    cudaGraphInstantiate(&both, graph);
    cudaGraphLaunch(both, stream);
    const bool is_right = rows[2] == 96;
    cudaGraphExecDestroy(both);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
    return is_right ? 0 : 1;
}
