// Operators that use PyTorch in many ways, rightly and wrongly. operators.py calls them.
#include <ATen/DeviceGuard.h>
#include <ATen/core/Tensor.h>
#include <ATen/cuda/CUDAContext.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>
#include <torch/library.h>

void launch_add(const float* in, float* out, float term, int threads, cudaStream_t stream);

namespace {

void add(const at::Tensor& in, const at::Tensor& out, float term, int extra_threads = 0) {
    launch_add(in.const_data_ptr<float>(), out.mutable_data_ptr<float>(), term,
               static_cast<int>(in.numel()) + extra_threads, at::cuda::getCurrentCUDAStream());
}

at::Tensor add_in_place(at::Tensor x) {
    add(x, x, 1);
    return x;
}

// A factory, a view, a conversion, a list, and copies to and from the host.
at::Tensor roundabout(const at::Tensor& x) {
    const at::OptionalDeviceGuard guard(at::device_of(x));
    const at::Tensor both = at::zeros({2, x.numel()}, x.options());
    add(x, both.select(0, 1), x.sum().item<float>());
    const at::Tensor on_host = at::empty(both.sizes()).copy_(both);
    TORCH_CHECK(both.is_cuda() && on_host.is_cpu() && both.cpu().is_cpu());
    both.select(0, 0).copy_(on_host.select(0, 1));
    return at::cat({both.view(-1), on_host.to(x.device()).view(-1)}).to(at::kDouble);
}

at::Tensor overruns(const at::Tensor& x) {
    add(x, x, 0, 1);
    return x.clone();
}

at::Tensor forgets_the_device(const at::Tensor& x) {
    at::Tensor out = at::empty(x.sizes());
    add(x, out, 0);
    return out;
}

double reads_on_the_host(const at::Tensor& x) {
    return x.const_data_ptr<float>()[0];
}

}  // namespace

TORCH_LIBRARY(trial, library) {
    library.def("add_in_place(Tensor(a!) x) -> Tensor(a!)");
    library.def("roundabout(Tensor x) -> Tensor");
    library.def("overruns(Tensor x) -> Tensor");
    library.def("forgets_the_device(Tensor x) -> Tensor");
    library.def("reads_on_the_host(Tensor x) -> float");
}

TORCH_LIBRARY_IMPL(trial, CUDA, library) {
    library.impl("add_in_place", &add_in_place);
    library.impl("roundabout", &roundabout);
    library.impl("overruns", &overruns);
    library.impl("forgets_the_device", &forgets_the_device);
    library.impl("reads_on_the_host", &reads_on_the_host);
}
