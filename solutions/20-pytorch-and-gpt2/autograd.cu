// Both passes of SwiGLU. autograd_binding.cpp makes them operators, and autograd.py joins them.
#include <type_traits>

#include "swiglu.hpp"

constexpr int threads = 256;

template <typename Number>
using Wide = std::conditional_t<std::is_same_v<Number, double>, double, float>;

template <typename Real>
__device__ Real sigmoid(Real x) {
    return 1 / (1 + exp(-x));
}

__device__ std::int64_t own_element() {
    return static_cast<std::int64_t>(blockIdx.x) * threads + threadIdx.x;
}

template <typename Number>
__global__ void forward_kernel(const Number* gate, const Number* up, Number* out, std::int64_t n) {
    const std::int64_t i = own_element();
    if (i < n) {
        const Wide<Number> g = gate[i];
        const Wide<Number> u = up[i];
        out[i] = g * sigmoid(g) * u;
    }
}

template <typename Number>
__global__ void backward_kernel(const Number* dout, const Number* gate, const Number* up, Number* dgate,
                                Number* dup, std::int64_t n) {
    const std::int64_t i = own_element();
    if (i < n) {
        const Wide<Number> d = dout[i];
        const Wide<Number> g = gate[i];
        const Wide<Number> u = up[i];
        const Wide<Number> s = sigmoid(g);
        dgate[i] = d * u * s * (1 + g * (1 - s));
        dup[i] = d * g * s;
    }
}

template <typename Number>
void launch_swiglu(const Number* gate, const Number* up, Number* out, std::int64_t n, cudaStream_t stream) {
    forward_kernel<<<(n + threads - 1) / threads, threads, 0, stream>>>(gate, up, out, n);
}

template <typename Number>
void launch_swiglu_backward(const Number* dout, const Number* gate, const Number* up, Number* dgate,
                            Number* dup, std::int64_t n, cudaStream_t stream) {
    backward_kernel<<<(n + threads - 1) / threads, threads, 0, stream>>>(dout, gate, up, dgate, dup, n);
}

#define MAKE_LAUNCHERS(T)                                                            \
    template void launch_swiglu(const T*, const T*, T*, std::int64_t, cudaStream_t); \
    template void launch_swiglu_backward(const T*, const T*, const T*, T*, T*, std::int64_t, cudaStream_t)

MAKE_LAUNCHERS(c10::Half);
MAKE_LAUNCHERS(float);
MAKE_LAUNCHERS(double);
