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
    TORCH_CHECK(gate.is_cuda() && up.device() == gate.device(), "gate and up must be on one GPU");
    TORCH_CHECK(up.dtype() == gate.dtype(), "gate is ", gate.dtype(), ", but up is ", up.dtype());
    TORCH_CHECK(up.sizes() == gate.sizes(), "gate has the shape ", gate.sizes(), ", but up has ", up.sizes());
    const c10::cuda::CUDAGuard guard(gate.device());

    const at::Tensor gates = gate.contiguous();
    const at::Tensor ups = up.contiguous();
    at::Tensor out = at::empty_like(gates);  // Of the packed one: empty_like keeps a transpose's strides.
    if (out.numel() == 0) {
        return out;
    }
    AT_DISPATCH_FLOATING_TYPES_AND_HALF(out.scalar_type(), "swiglu", [&] {
        launch_swiglu(gates.const_data_ptr<scalar_t>(), ups.const_data_ptr<scalar_t>(),
                      out.mutable_data_ptr<scalar_t>(), out.numel(), c10::cuda::getCurrentCUDAStream());
    });
    C10_CUDA_KERNEL_LAUNCH_CHECK();
    return out;
}

TORCH_LIBRARY(warpbook, library) {
    library.def("swiglu(Tensor gate, Tensor up) -> Tensor");
}

TORCH_LIBRARY_IMPL(warpbook, CUDA, library) {
    library.impl("swiglu", &swiglu);
}
