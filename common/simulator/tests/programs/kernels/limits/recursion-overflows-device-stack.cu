// expect: crash out-of-bounds
// cause: crash/stack-overflow
// The tree is 400 levels deep, and the recursion that walks it needs far more than the default 1 KiB of
// stack.
#include <cuda_runtime.h>
#include <vector>

struct Node {
    int left, right;
};

__device__ int height(const Node* nodes, int at) {  // <-- here
    if (at < 0) return 0;
    int a = height(nodes, nodes[at].left);   // <-- here
    int b = height(nodes, nodes[at].right);  // <-- here
    return 1 + max(a, b);
}

__global__ void measure(const Node* nodes, int* out) {
    out[threadIdx.x] = height(nodes, threadIdx.x);  // <-- here
}

int main() {
    const int n = 400, roots = 32;
    std::vector<Node> nodes(n);
    for (int i = 0; i < n; ++i)
        nodes[i] = {i + 1 < n ? i + 1 : -1, -1};  // a search tree built from sorted keys
#ifdef FIXED
    cudaDeviceSetLimit(cudaLimitStackSize, 32 * 1024);
#endif
    Node* dNodes;
    int *dOut, got[roots] = {};
    cudaMalloc(&dNodes, n * sizeof(Node));
    cudaMalloc(&dOut, sizeof got);
    cudaMemcpy(dNodes, nodes.data(), n * sizeof(Node), cudaMemcpyHostToDevice);
    measure<<<1, roots>>>(dNodes, dOut);  // <-- here
    cudaMemcpy(got, dOut, sizeof got, cudaMemcpyDeviceToHost);
    cudaFree(dNodes);
    cudaFree(dOut);
    for (int r = 0; r < roots; ++r)
        if (got[r] != n - r) return 1;
    return 0;
}
