// expect: misaligned
// cause: misaligned/address
// The members of a float2 are set one by one, and an optimised build stores them together.
// says: one value of 8 bytes
#ifdef FIXED
constexpr int offset = 4;
#else
constexpr int offset = 2;
#endif

__global__ void place(float2* points) {
    points[threadIdx.x].x = 1;  // <-- here
    points[threadIdx.x].y = 2;
}

int main() {
    float* data;
    cudaMalloc(&data, 256 * sizeof(float));
    cudaMemset(data, 0, 256 * sizeof(float));
    place<<<1, 4>>>(reinterpret_cast<float2*>(data + offset / 2));
    cudaFree(data);
}
