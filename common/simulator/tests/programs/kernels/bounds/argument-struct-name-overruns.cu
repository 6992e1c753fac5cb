// expect: out-of-bounds
// cause: out-of-bounds/leaves-member
// A name without room for its terminator is read from a struct that is passed by value.
// says: name has only 4 elements
struct Label {
    char name[4];
    char grade;
};

__global__ void spell(const Label label, char* data) {
#ifdef FIXED
    if (threadIdx.x < 4) data[threadIdx.x] = label.name[threadIdx.x];
#else
    data[threadIdx.x] = label.name[threadIdx.x];  // <-- here
#endif
}

int main() {
    char* data;
    cudaMalloc(&data, 256 * sizeof(char));
    cudaMemset(data, 0, 256 * sizeof(char));
    spell<<<1, 5>>>({{'w', 'a', 'r', 'p'}, 'A'}, data);
    cudaFree(data);
}
