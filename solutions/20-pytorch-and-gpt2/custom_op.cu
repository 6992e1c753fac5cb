// The kernel and the launcher of SwiGLU. Its binding is in custom_op_binding.cpp.
#include <type_traits>

#include "swiglu.hpp"

constexpr int threads = 256;

template <typename Number>
__global__ void swiglu_kernel(const Number* gate, const Number* up, Number* out, std::int64_t n) {
    using Wide = std::conditional_t<std::is_same_v<Number, double>, double, float>;
    const std::int64_t i = static_cast<std::int64_t>(blockIdx.x) * threads + threadIdx.x;
    if (i < n) {
        const Wide g = gate[i];
        const Wide u = up[i];
        out[i] = g / (1 + exp(-g)) * u;
    }
}

template <typename Number>
void launch_swiglu(const Number* gate, const Number* up, Number* out, std::int64_t n, cudaStream_t stream) {
    swiglu_kernel<<<(n + threads - 1) / threads, threads, 0, stream>>>(gate, up, out, n);
}

template void launch_swiglu(const c10::Half*, const c10::Half*, c10::Half*, std::int64_t, cudaStream_t);
template void launch_swiglu(const float*, const float*, float*, std::int64_t, cudaStream_t);
template void launch_swiglu(const double*, const double*, double*, std::int64_t, cudaStream_t);
