// expect: compile-error
// cause: compile-error/constant-memory-size
// says: 72,000 bytes
// Each table fits in constant memory, but not both. The larger one is blamed.
__constant__ float small[6000];
namespace tables {
#ifdef FIXED
__device__ double large[6000];
#else
__constant__ double large[6000];  // <-- here
#endif
}  // namespace tables

__global__ void look_up(float* out) {
    *out = small[threadIdx.x] + tables::large[threadIdx.x];
}

int main() {}
