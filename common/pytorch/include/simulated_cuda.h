// What operators use of PyTorch's CUDA headers, for the simulator. It has one device and one current stream.
#pragma once

#include <c10/core/DeviceGuard.h>
#include <c10/util/Exception.h>
#include <cuda_runtime_api.h>

// A CUDA build of PyTorch has these names too, so ours lie in a namespace of their own.
namespace c10::cuda {
inline namespace simulated {

class CUDAStream {
public:
    explicit CUDAStream(cudaStream_t stream) : stream_(stream) {}

    operator cudaStream_t() const { return stream_; }
    cudaStream_t stream() const { return stream_; }
    DeviceIndex device_index() const { return 0; }
    void synchronize() const { cudaStreamSynchronize(stream_); }

private:
    cudaStream_t stream_;
};

CUDAStream getCurrentCUDAStream(DeviceIndex device = -1);

inline CUDAStream getDefaultCUDAStream(DeviceIndex = -1) {
    return CUDAStream(nullptr);
}

inline DeviceIndex current_device() {
    return 0;
}

struct CUDAGuard {
    explicit CUDAGuard(DeviceIndex) {}
    explicit CUDAGuard(Device device) {
        TORCH_CHECK(device.is_cuda(), "A CUDAGuard needs a CUDA device, not ", device);
    }
};

struct OptionalCUDAGuard {
    OptionalCUDAGuard() = default;
    explicit OptionalCUDAGuard(std::optional<Device> device) {
        if (device) static_cast<void>(CUDAGuard(*device));
    }
};

inline cudaDeviceProp* getCurrentDeviceProperties() {
    static cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    return &properties;
}

}  // namespace simulated
}  // namespace c10::cuda

namespace at::cuda {
using namespace c10::cuda;
}

#define C10_CUDA_CHECK(call)                                                                          \
    do {                                                                                              \
        const cudaError_t checked_error = (call);                                                     \
        TORCH_CHECK(checked_error == cudaSuccess, "CUDA error: ", cudaGetErrorString(checked_error)); \
    } while (false)
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
#define AT_CUDA_CHECK(call) C10_CUDA_CHECK(call)
