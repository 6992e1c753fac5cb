// expect: misaligned
// cause: misaligned/address
// A function returns a float4 from two floats past a boundary, which only an optimised build loads whole.
// says: one value of 16 bytes
#ifdef FIXED
constexpr int offset = 4;
#else
constexpr int offset = 2;
#endif

__device__ float4 load4(const float* from) {
    return *reinterpret_cast<const float4*>(from);  // <-- here
}

__global__ void sum(float* data) {
    const float4 v = load4(data + offset);
    data[100] = v.x + v.y + v.z + v.w;
}

int main() {
    float* data;
    cudaMalloc(&data, 256 * sizeof(float));
    cudaMemset(data, 0, 256 * sizeof(float));
    sum<<<1, 1>>>(data);
    cudaFree(data);
}
