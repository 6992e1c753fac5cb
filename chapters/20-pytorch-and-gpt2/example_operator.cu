// The kernel and the launcher of an operator that squares a tensor. example_operator.cpp is its binding.
#include <c10/util/Half.h>

#include <cstdint>
#include <type_traits>

constexpr int threads = 256;

template <typename Number>
__global__ void square_kernel(const Number* x, Number* y, std::int64_t n) {
    using Wide = std::conditional_t<std::is_same_v<Number, double>, double, float>;
    const std::int64_t i = static_cast<std::int64_t>(blockIdx.x) * threads + threadIdx.x;
    if (i < n) {
        const Wide value = x[i];
        y[i] = value * value;
    }
}

template <typename Number>
void launch_square(const Number* x, Number* y, std::int64_t n, cudaStream_t stream) {
    square_kernel<<<(n + threads - 1) / threads, threads, 0, stream>>>(x, y, n);
}

// The binding cannot see the template's body, so this file must make each version that it calls.
template void launch_square(const c10::Half*, c10::Half*, std::int64_t, cudaStream_t);
template void launch_square(const float*, float*, std::int64_t, cudaStream_t);
template void launch_square(const double*, double*, std::int64_t, cudaStream_t);
