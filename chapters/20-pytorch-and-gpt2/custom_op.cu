// The kernel and the launcher of SwiGLU. Its binding is in custom_op_binding.cpp.
#include <type_traits>

#include "swiglu.hpp"

constexpr int threads = 256;

template <typename Number>
__global__ void swiglu_kernel(const Number* gate, const Number* up, Number* out, std::int64_t n) {
    // TODO: set this thread's element of `out`. Compute in float, or in double if Number is double.
}

template <typename Number>
void launch_swiglu(const Number* gate, const Number* up, Number* out, std::int64_t n, cudaStream_t stream) {
    // TODO: launch it into `stream`.
}

template void launch_swiglu(const c10::Half*, const c10::Half*, c10::Half*, std::int64_t, cudaStream_t);
template void launch_swiglu(const float*, const float*, float*, std::int64_t, cudaStream_t);
template void launch_swiglu(const double*, const double*, double*, std::int64_t, cudaStream_t);
