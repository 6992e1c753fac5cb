// Pitched allocations, and copies and memsets in two and three dimensions.
#include "../show.hpp"
#include "../topics.hpp"

namespace {

constexpr cudaMemcpyKind to_device = cudaMemcpyHostToDevice;
constexpr cudaMemcpyKind to_host = cudaMemcpyDeviceToHost;

size_t pitch_of(size_t width, size_t height) {
    void* device = nullptr;
    size_t pitch = 1;
    cudaMallocPitch(&device, &pitch, width, height);
    cudaFree(device);
    return pitch;
}

void allocations() {
    section("allocation");
    char* device = nullptr;
    size_t pitch = 0;
    SHOW(pitch_of(1, 1));
    SHOW(pitch_of(1, 10));
    SHOW(pitch_of(512, 10));
    SHOW(pitch_of(513, 10));
    SHOW(pitch_of(4000, 3));
    SHOW(pitch_of(32772, 2));
    SHOW(pitch_of(0, 10));
    SHOW(pitch_of(10, 0));
    SHOW(cudaMallocPitch(&device, &pitch, 0, 10));
    SHOW(device == nullptr);
    SHOW(cudaMallocPitch(&device, nullptr, 10, 10));
    SHOW(cudaMallocPitch(&device, &pitch, 1 << 30, 1 << 20));
    cudaPitchedPtr volume{};
    SHOW(cudaMalloc3D(&volume, make_cudaExtent(10, 10, 0)));
    SHOW(volume.ptr == nullptr);
    SHOW(cudaMalloc3D(nullptr, make_cudaExtent(10, 10, 10)));
}

void planes() {
    char host[4096] = {}, back[4096] = {};
    char *device = nullptr, *other = nullptr;
    size_t pitch = 0;
    count_up(host, sizeof host);
    section("2D");
    SHOW(cudaMallocPitch(&device, &pitch, 8, 4));
    SHOW(cudaMallocPitch(&other, &pitch, 8, 4));
    SHOW(cudaMemset2D(other, pitch, 0x1ee, 8, 4));
    SHOW(cudaMemcpy2D(device, pitch, host, 16, 8, 4, to_device));
    SHOW(cudaMemcpy2D(other + 1, pitch, device + pitch + 2, pitch, 3, 2, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemset2DAsync(other + 2 * pitch + 5, pitch, 0x77, 2, 2));
    SHOW(cudaMemcpy2DAsync(back, 12, other, pitch, 8, 4, cudaMemcpyDefault));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaMemcpy2D(back + 9, 12, host + 1, 2, 2, 3, cudaMemcpyHostToHost));
    SHOW_BYTES(back, 48);

    section("2D, odd but allowed");
    SHOW(cudaMemcpy2D(device, pitch, host, 8, 0, 4, to_device));
    SHOW(cudaMemcpy2D(device, pitch, host, 8, 8, 0, to_device));
    SHOW(cudaMemcpy2D(nullptr, 0, nullptr, 0, 0, 0, to_device));
    SHOW(cudaMemcpy2D(device, 8, host, 8, 8, 4, to_device));
    SHOW(cudaMemcpy2D(device, 13, host, 8, 8, 4, to_device));
    SHOW(cudaMemcpy2D(device, pitch, host, pitch, pitch, 4, to_device));
    SHOW(cudaMemcpy(device, host, 4 * pitch, to_device));
    SHOW(cudaMemset2D(device, pitch, 0, 0, 4));
    SHOW(cudaMemset2D(device, 13, 0, 8, 4));

    section("2D, wrong");
    SHOW(cudaMemcpy2D(device, pitch, host, 7, 8, 4, to_device));
    SHOW(cudaMemcpy2D(device, 7, host, 8, 8, 4, to_device));
    SHOW(cudaMemcpy2D(device, pitch, host, 7, 8, 1, to_device));
    SHOW(cudaMemcpy2D(device, pitch, host, 7, 8, 0, to_device));
    SHOW(cudaMemcpy2D(device, pitch, host, 0, 8, 4, to_device));
    SHOW(cudaMemcpy2DAsync(back, 7, device, pitch, 8, 4, to_host));
    SHOW(cudaMemcpy2D(device, pitch, host, 8, 8, 5, to_device));
    SHOW(cudaMemcpy2D(back, 8, device, 2 * pitch, 8, 4, to_host));
    SHOW(cudaMemcpy2D(device, size_t{1} << 32, host, 8, 8, 2, to_device));
    SHOW(cudaMemcpy2D(device + pitch - 4, pitch, host, 8, 8, 4, to_device));
    SHOW(cudaMemcpy2D(nullptr, pitch, host, 8, 8, 4, to_device));
    SHOW(cudaMemcpy2D(device, pitch, host, 8, 8, 4, static_cast<cudaMemcpyKind>(7)));
    SHOW(cudaMemcpy2D(device, pitch, host, 8, 8, 4, to_host));
    SHOW(cudaMemcpy2D(back, 8, device, pitch, 8, 4, to_device));
    SHOW(cudaMemset2D(device, 7, 0, 8, 4));
    SHOW(cudaMemset2D(device, 7, 0, 8, 1));
    SHOW(cudaMemset2D(device, pitch, 0, 8, 5));
    SHOW(cudaMemset2D(back, 8, 0, 8, 4));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaFree(device));
    SHOW(cudaFree(other));
}

cudaError_t copy(cudaPitchedPtr to, cudaPos to_corner, cudaPitchedPtr from, cudaPos from_corner,
                 cudaExtent extent, cudaMemcpyKind kind) {
    cudaMemcpy3DParms parameters{};
    parameters.dstPtr = to;
    parameters.dstPos = to_corner;
    parameters.srcPtr = from;
    parameters.srcPos = from_corner;
    parameters.extent = extent;
    parameters.kind = kind;
    return cudaMemcpy3D(&parameters);
}

void volumes() {
    char bytes[4096] = {}, result[4096] = {};
    count_up(bytes, sizeof bytes);
    const cudaPitchedPtr host = make_cudaPitchedPtr(bytes, 8, 8, 3);
    const cudaPitchedPtr back = make_cudaPitchedPtr(result, 8, 8, 3);
    const cudaExtent whole = make_cudaExtent(8, 3, 2);
    cudaPitchedPtr device{};
    section("3D");
    SHOW(cudaMalloc3D(&device, whole));
    SHOW(device.pitch);
    SHOW(device.xsize);
    SHOW(device.ysize);
    SHOW(cudaMemset3D(device, 0xee, whole));
    SHOW(copy(device, {2, 1, 0}, host, {1, 0, 1}, {4, 2, 2}, to_device));
    SHOW(cudaMemset3DAsync(device, 0x77, {1, 2, 2}));
    SHOW(copy(back, {}, device, {}, whole, to_host));
    SHOW_BYTES(result, 48);

    section("3D, odd or wrong");
    SHOW(copy(device, {}, host, {}, {8, 3, 0}, to_device));
    SHOW(copy(device, {}, host, {}, {0, 3, 2}, to_device));
    SHOW(copy(device, {}, host, {}, {9, 3, 2}, to_device));
    SHOW(copy(device, {}, host, {}, {8, 4, 1}, to_device));
    SHOW(copy(device, {}, host, {}, {8, 4, 2}, to_device));
    SHOW(copy(device, {}, host, {}, {8, 3, 3}, to_device));
    SHOW(copy(device, {}, host, {1, 0, 0}, whole, to_device));
    SHOW(copy(device, {0, 1, 0}, host, {}, whole, to_device));
    SHOW(copy(device, {0, 0, 1}, host, {}, whole, to_device));
    SHOW(copy(device, {}, {bytes, 8, 2, 3}, {}, whole, to_device));
    SHOW(copy(device, {}, {bytes, 8, 8, 0}, {}, whole, to_device));
    SHOW(copy(device, {}, {}, {}, whole, to_device));
    SHOW(copy(device, {}, host, {}, whole, static_cast<cudaMemcpyKind>(7)));
    SHOW(copy(device, {}, host, {}, whole, to_host));
    SHOW(cudaMemcpy3D(nullptr));
    SHOW(cudaMemset3D(device, 0, {8, 3, 0}));
    SHOW(cudaMemset3D(device, 0, {512, 3, 2}));
    SHOW(cudaMemset3D(device, 0, {513, 3, 2}));
    SHOW(cudaMemset3D(device, 0, {8, 4, 2}));
    SHOW(cudaMemset3D(device, 0, {8, 3, 3}));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaFree(device.ptr));
}

}  // namespace

void topic::pitch() {
    allocations();
    planes();
    volumes();
}
