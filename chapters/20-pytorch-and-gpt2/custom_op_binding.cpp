// Makes the kernel in custom_op.cu the operator torch.ops.warpbook.swiglu. It takes two CUDA tensors of the
// same shape and dtype, with any strides, and returns a new one. For any other two it raises an error.
#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty_like.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

#include "swiglu.hpp"

at::Tensor swiglu(const at::Tensor& gate, const at::Tensor& up) {
    // TODO: refuse tensors that are not on one GPU, or that differ in dtype or shape.
    // TODO: get the elements side by side, and call launch_swiglu for the right type, in the current stream.
    return at::empty_like(gate);
}

TORCH_LIBRARY(warpbook, library) {
    library.def("swiglu(Tensor gate, Tensor up) -> Tensor");
}

TORCH_LIBRARY_IMPL(warpbook, CUDA, library) {
    library.impl("swiglu", &swiglu);
}
