// expect: use-after-free
// cause: use-after-free/graph-host-memory
// A copy node keeps the address of a vector that is gone when the graph is launched.
// says: had been freed
#include <vector>

int main() {
    float* data;
    cudaMalloc(&data, 64 * sizeof(float));
    cudaMemset(data, 0, 64 * sizeof(float));
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    {
#ifdef FIXED
        static std::vector<float> values(64);
#else
        std::vector<float> values(64);
#endif
        cudaGraphNode_t node;
        const auto up = cudaMemcpyHostToDevice;
        cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, data, values.data(), 256, up);  // <-- here
    }
    cudaGraphExec_t executable;
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, nullptr);
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
    cudaFree(data);
}
