// Pinned, registered, mapped and managed memory, and the attributes of each kind of pointer.
#include <cstdint>

#include "../show.hpp"
#include "../topics.hpp"

namespace {

__managed__ int managed_variable = 41;
alignas(4096) char pages[3 * 4096];

__global__ void increment(void* value) {
    ++*static_cast<int*>(value);
}

__global__ void increment_variable() {
    ++managed_variable;
}

const char* relation(const void* reported, const void* pointer) {
    if (reported == nullptr) return "null";
    return reported == pointer ? "same" : "other";
}

void show_attributes(const char* name, const void* pointer) {
    cudaPointerAttributes attributes{};
    const cudaError_t result = cudaPointerGetAttributes(&attributes, pointer);
    std::printf("%s: attributes of %s = %s, type %d, device %d, device pointer %s, host pointer %s\n",
                current_section, name, cudaGetErrorName(result), attributes.type, attributes.device,
                relation(attributes.devicePointer, pointer), relation(attributes.hostPointer, pointer));
}

#define SHOW_ATTRIBUTES(pointer) show_attributes(#pointer, pointer)

// CUDA 13 takes a location where CUDA 12 takes a device's number.
#if CUDART_VERSION >= 13000
cudaMemLocation location(int device) {
    return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

cudaError_t prefetch(const void* pointer, size_t bytes, int device) {
    return cudaMemPrefetchAsync(pointer, bytes, location(device), 0);
}
#else
int location(int device) {
    return device;
}

cudaError_t prefetch(const void* pointer, size_t bytes, int device) {
    return cudaMemPrefetchAsync(pointer, bytes, device);
}
#endif

void pinned_memory(char* device) {
    section("pinned");
    int *pinned = nullptr, *mapped = nullptr;
    unsigned flags = 99;
    SHOW(cudaMallocHost(&pinned, 0));
    SHOW(pinned == nullptr);
    SHOW(cudaHostAlloc(&pinned, 64, 0x100));
    SHOW(cudaMallocHost(static_cast<void**>(nullptr), 64));
    SHOW(cudaMallocHost(&pinned, 64));
    SHOW(reinterpret_cast<uintptr_t>(pinned) % 256);
    SHOW_ATTRIBUTES(pinned + 1);
    SHOW(cudaHostGetFlags(&flags, pinned));
    SHOW(flags);
    SHOW(cudaHostGetDevicePointer(&mapped, pinned, 0));
    SHOW(mapped == pinned);
    SHOW(cudaHostGetDevicePointer(&mapped, pinned, 1));
    SHOW(cudaMemset(pinned, 1, 64));
    SHOW_LAUNCH(increment<<<1, 1>>>(pinned));
    SHOW_BYTES(pinned, 8);
    SHOW(cudaMemcpy(device, pinned, 65, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, pinned, 64, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(device, pinned, 64, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(pinned, device, 64, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyAsync(pinned, device, 65, cudaMemcpyDeviceToHost));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaHostRegister(pinned, 64, cudaHostRegisterDefault));
    SHOW(cudaHostUnregister(pinned));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(pinned + 1));
    SHOW(cudaFreeHost(pinned));
    section("pinned, freed");
    SHOW(cudaFreeHost(pinned));
    SHOW(cudaFreeHost(nullptr));
    section("pinned with flags");
    SHOW(
        cudaHostAlloc(&pinned, 64, cudaHostAllocMapped | cudaHostAllocPortable | cudaHostAllocWriteCombined));
    SHOW(cudaHostGetFlags(&flags, pinned));
    SHOW(flags);
    SHOW(cudaFreeHost(pinned));
}

void registered_memory() {
    section("pageable");
    void* mapped = nullptr;
    unsigned flags = 99;
    SHOW_ATTRIBUTES(pages);
    SHOW(cudaHostGetDevicePointer(&mapped, pages, 0));
    SHOW(cudaHostGetFlags(&flags, pages));
    SHOW(cudaHostUnregister(pages));
    SHOW(cudaFreeHost(pages));
    SHOW(cudaHostRegister(nullptr, 4096, cudaHostRegisterDefault));
    SHOW(cudaHostRegister(pages, 0, cudaHostRegisterDefault));
    SHOW(cudaHostRegister(pages, 4096, 0x100));

    section("registered");
    SHOW(cudaHostRegister(pages, 8192, cudaHostRegisterMapped));
    SHOW_ATTRIBUTES(pages + 8);
    SHOW(cudaHostGetDevicePointer(&mapped, pages, 0));
    SHOW_LAUNCH(increment<<<1, 1>>>(mapped));
    SHOW_BYTES(pages, 4);
    SHOW(cudaHostRegister(pages, 8192, cudaHostRegisterDefault));
    SHOW(cudaHostRegister(pages + 4096, 8192, cudaHostRegisterDefault));
    SHOW(cudaFreeHost(pages));
    SHOW(cudaHostUnregister(pages + 4096));
    SHOW(cudaHostUnregister(pages));
    section("registered, unaligned");
    SHOW(cudaHostRegister(pages + 3, 10, cudaHostRegisterDefault));
    SHOW(cudaHostUnregister(pages + 3));
}

void managed_memory(char* device) {
    section("managed");
    int* managed = nullptr;
    int host = 5;
    SHOW(cudaMallocManaged(&managed, 0));
    SHOW(managed == nullptr);
    SHOW(cudaMallocManaged(&managed, 64, 0));
    SHOW(cudaMallocManaged(&managed, 64, cudaMemAttachSingle));
    SHOW(cudaMallocManaged(&managed, 64));
    SHOW_ATTRIBUTES(managed + 1);
    SHOW(cudaMemset(managed, 0, 64));
    SHOW(cudaMemset(managed, 0, 65));
    SHOW(cudaMemcpy(managed, &host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(managed, &host, 4, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(device, managed, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(managed, device, 4, cudaMemcpyDeviceToHost));
    SHOW(prefetch(managed, 64, 0));
    SHOW_LAUNCH(increment<<<1, 1>>>(managed));
    SHOW(prefetch(managed, 64, cudaCpuDeviceId));
    SHOW(cudaDeviceSynchronize());
    SHOW(managed[0]);
    SHOW(prefetch(managed, 0, 0));
    SHOW(prefetch(managed, 65, 0));
    SHOW(prefetch(managed, 64, 99));
    SHOW(prefetch(device, 64, 0));
    SHOW(cudaMemAdvise(managed, 64, cudaMemAdviseSetReadMostly, location(0)));
    SHOW(cudaMemAdvise(device, 64, cudaMemAdviseSetReadMostly, location(0)));
    SHOW(cudaStreamAttachMemAsync(nullptr, managed, 0, cudaMemAttachGlobal));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaFreeHost(managed));
    SHOW(cudaFree(managed));

    section("managed variable");
    SHOW_LAUNCH(increment_variable<<<1, 1>>>());
    SHOW(managed_variable);
    SHOW_ATTRIBUTES(&managed_variable);
}

}  // namespace

void topic::host_memory() {
    section("device");
    char* device = nullptr;
    SHOW(cudaMalloc(&device, 1000));
    SHOW_ATTRIBUTES(device + 999);
    SHOW_ATTRIBUTES(nullptr);
    SHOW(cudaPointerGetAttributes(nullptr, device));
    SHOW(cudaHostRegister(device, 1000, cudaHostRegisterDefault));
    pinned_memory(device);
    registered_memory();
    managed_memory(device);
    section("freed");
    SHOW(cudaFree(device));
    SHOW_ATTRIBUTES(device);
}
