// expect: out-of-bounds
// cause: out-of-bounds/leaves-member
// A stack in shared memory is pushed once too often, and overwrites its own size.
// says: items has only 4 elements
struct Stack {
    int items[4];
    int size;

    __device__ void push(int item) {
        const int top = size++;
        items[top] = item;  // <-- here
    }
};

__global__ void fill(int* data) {
    __shared__ Stack stack;
    stack.size = 0;
#ifdef FIXED
    for (int i = 0; i < 4; ++i) stack.push(i);
#else
    for (int i = 0; i <= 4; ++i) stack.push(i);
#endif
    *data = stack.size;
}

int main() {
    int* data;
    cudaMalloc(&data, 256 * sizeof(int));
    cudaMemset(data, 0, 256 * sizeof(int));
    fill<<<1, 1>>>(data);
    cudaFree(data);
}
