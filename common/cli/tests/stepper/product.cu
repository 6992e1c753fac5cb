// A tiled product. With RACE, the last round but one lacks its second barrier.
#include "print.cuh"

constexpr int side = 8;

__global__ void product(const float* a, float* c, int n) {
    __shared__ float left[side][side];
    __shared__ float right[side][side];
    const int row = blockIdx.y * side + threadIdx.y;
    const int column = blockIdx.x * side + threadIdx.x;
    float sum = 0;
    for (int start = 0; start < n; start += side) {
        left[threadIdx.y][threadIdx.x] = a[row % N * N + (start + threadIdx.x) % N];
        right[threadIdx.y][threadIdx.x] = a[(start + threadIdx.y) % N * N + column];
        __syncthreads();  // <img src=x> </script>
        for (int k = 0; k < side; ++k) {
            sum += left[threadIdx.y][k] * right[k][threadIdx.x];
        }
        if (!RACE || start != n - 2 * side) __syncthreads();
    }
    c[row * N + column] = sum;
}

int main() {
    std::vector<float> values(N * N);
    for (int i = 0; i < N * N; ++i) values[i] = (i * 37 % 101) / 7.0f - 5;
    float* a;
    float* c;
    cudaMalloc(&a, N * N * sizeof(float));
    cudaMalloc(&c, N * N * sizeof(float));
    cudaMemcpy(a, values.data(), N * N * sizeof(float), cudaMemcpyHostToDevice);
    product<<<dim3(N / side, N / side), dim3(side, side)>>>(a, c, RACE ? 400 * side : N);
    print("a", a, N * N);
    print("c", c, N * N);
    cudaFree(a);
    cudaFree(c);
}
