// expect: out-of-bounds
// cause: out-of-bounds/leaves-member
// The loop runs to 3 inclusive over position[3], so it also scales the mass that follows it in the struct.
#include <cuda_runtime.h>
#include <vector>

struct Particle {
    float position[3];
    float mass;
};

__global__ void zoom(Particle* p, int n, int dimensions, float factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
#ifdef FIXED
    for (int d = 0; d < dimensions; ++d) p[i].position[d] *= factor;
#else
    for (int d = 0; d <= dimensions; ++d) p[i].position[d] *= factor;  // <-- here
#endif
}

int main() {
    const int n = 100;
    std::vector<Particle> p(n, Particle{{1, 2, 3}, 5});
    Particle* dP;
    cudaMalloc(&dP, n * sizeof(Particle));
    cudaMemcpy(dP, p.data(), n * sizeof(Particle), cudaMemcpyHostToDevice);
    zoom<<<2, 64>>>(dP, n, 3, 2.0f);
    cudaMemcpy(p.data(), dP, n * sizeof(Particle), cudaMemcpyDeviceToHost);
    cudaFree(dP);
    for (const Particle& q : p)
        if (q.position[2] != 6 || q.mass != 5) return 1;
    return 0;
}
