// The binding of both passes. It is complete: your work is in autograd.cu and autograd.py.
#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty_like.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

#include "swiglu.hpp"

namespace {

// Refuses a tensor that does not go with `gate`, and returns its elements side by side.
at::Tensor packed_like(const at::Tensor& gate, const at::Tensor& tensor) {
    TORCH_CHECK(tensor.is_cuda() && tensor.device() == gate.device(), "the tensors must be on one GPU");
    TORCH_CHECK(tensor.dtype() == gate.dtype(), "the tensors must have the same dtype");
    TORCH_CHECK(tensor.sizes() == gate.sizes(), "the tensors must have the same shape");
    return tensor.contiguous();
}

at::Tensor swiglu(const at::Tensor& gate, const at::Tensor& up) {
    const at::Tensor gates = packed_like(gate, gate);
    const at::Tensor ups = packed_like(gate, up);
    const c10::cuda::CUDAGuard guard(gate.device());
    at::Tensor out = at::empty_like(gates);
    if (out.numel() > 0) {
        AT_DISPATCH_FLOATING_TYPES_AND_HALF(out.scalar_type(), "swiglu", [&] {
            launch_swiglu(gates.const_data_ptr<scalar_t>(), ups.const_data_ptr<scalar_t>(),
                          out.mutable_data_ptr<scalar_t>(), out.numel(), c10::cuda::getCurrentCUDAStream());
        });
        C10_CUDA_KERNEL_LAUNCH_CHECK();
    }
    return out;
}

std::tuple<at::Tensor, at::Tensor> swiglu_backward(const at::Tensor& dout, const at::Tensor& gate,
                                                   const at::Tensor& up) {
    const at::Tensor gates = packed_like(gate, gate);
    const at::Tensor ups = packed_like(gate, up);
    const at::Tensor douts = packed_like(gate, dout);
    const c10::cuda::CUDAGuard guard(gate.device());
    at::Tensor dgate = at::empty_like(gates);
    at::Tensor dup = at::empty_like(gates);
    if (gate.numel() > 0) {
        AT_DISPATCH_FLOATING_TYPES_AND_HALF(gate.scalar_type(), "swiglu_backward", [&] {
            launch_swiglu_backward(douts.const_data_ptr<scalar_t>(), gates.const_data_ptr<scalar_t>(),
                                   ups.const_data_ptr<scalar_t>(), dgate.mutable_data_ptr<scalar_t>(),
                                   dup.mutable_data_ptr<scalar_t>(), gate.numel(),
                                   c10::cuda::getCurrentCUDAStream());
        });
        C10_CUDA_KERNEL_LAUNCH_CHECK();
    }
    return {dgate, dup};
}

}  // namespace

TORCH_LIBRARY(warpbook, library) {
    library.def("swiglu(Tensor gate, Tensor up) -> Tensor");
    library.def("swiglu_backward(Tensor dout, Tensor gate, Tensor up) -> (Tensor, Tensor)");
}

TORCH_LIBRARY_IMPL(warpbook, CUDA, library) {
    library.impl("swiglu", &swiglu);
    library.impl("swiglu_backward", &swiglu_backward);
}
