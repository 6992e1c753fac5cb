// The launchers of the two operators. A .cu file defines them for each type, and a binding calls them.
#pragma once

#include <c10/util/Half.h>
#include <cuda_runtime.h>

#include <cstdint>

// Number is c10::Half, float or double. Each array has n elements, side by side in device memory. n is from 1
// to 2^32.

// out[i] = gate[i] · sigmoid(gate[i]) · up[i]
template <typename Number>
void launch_swiglu(const Number* gate, const Number* up, Number* out, std::int64_t n, cudaStream_t stream);

// From dout, the gradient of out, this sets the gradients of gate and up.
template <typename Number>
void launch_swiglu_backward(const Number* dout, const Number* gate, const Number* up, Number* dgate,
                            Number* dup, std::int64_t n, cudaStream_t stream);
