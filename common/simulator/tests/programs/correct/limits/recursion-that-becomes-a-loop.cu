// expect: none
// The optimiser turns the second call into a loop, so a long chain to the right needs no stack.
struct Node {
    int left, right;
};

__device__ void mark(const Node* nodes, int at, int* seen) {
    if (at < 0) return;
    mark(nodes, nodes[at].left, seen);
    seen[at] = 1;
    mark(nodes, nodes[at].right, seen);
}

__global__ void walk(const Node* nodes, int* seen) {
    mark(nodes, 0, seen);
}

int main() {
    constexpr int n = 300;
    Node* nodes;
    int* seen;
    cudaMallocManaged(&nodes, n * sizeof(Node));
    cudaMallocManaged(&seen, n * sizeof(int));
    for (int i = 0; i < n; ++i) nodes[i] = {-1, i + 1 < n ? i + 1 : -1};
    walk<<<1, 1>>>(nodes, seen);
    cudaDeviceSynchronize();
    const int last = seen[n - 1];
    cudaFree(nodes);
    cudaFree(seen);
    return last != 1;
}
