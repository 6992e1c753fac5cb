// The binding of the operator in example_operator.cu.
#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty_like.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

template <typename Number>
void launch_square(const Number* x, Number* y, std::int64_t n, cudaStream_t stream);

at::Tensor square(const at::Tensor& x) {
    TORCH_CHECK(x.is_cuda(), "x must be on a GPU, but is on ", x.device());
    const c10::cuda::CUDAGuard guard(x.device());
    const at::Tensor packed = x.contiguous();
    at::Tensor y = at::empty_like(packed);
    if (y.numel() == 0) {
        return y;
    }
    AT_DISPATCH_FLOATING_TYPES_AND_HALF(x.scalar_type(), "square", [&] {
        launch_square(packed.const_data_ptr<scalar_t>(), y.mutable_data_ptr<scalar_t>(), y.numel(),
                      c10::cuda::getCurrentCUDAStream());
    });
    C10_CUDA_KERNEL_LAUNCH_CHECK();
    return y;
}

TORCH_LIBRARY(example, library) {
    library.def("square(Tensor x) -> Tensor");
}

TORCH_LIBRARY_IMPL(example, CUDA, library) {
    library.impl("square", &square);
}
