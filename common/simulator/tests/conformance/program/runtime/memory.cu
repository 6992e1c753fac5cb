// Device memory: allocation, copies, memsets and symbols, with right and wrong arguments.
#include <cstdint>

#include "../show.hpp"
#include "../topics.hpp"

namespace {

__device__ int variable[4] = {1, 2, 3, 4};
__device__ int zeroed;
__device__ int* pointer_to_variable = &variable[2];
__constant__ int constant[4] = {5, 6, 7, 8};
int host_variable[4];

__global__ void combine() {
    zeroed = *pointer_to_variable * 100 + constant[1];
}

__global__ void use_heap(int* result) {
    auto* small = static_cast<int*>(malloc(sizeof(int)));
    *small = 7;
    result[0] = *small;
    result[1] = reinterpret_cast<uintptr_t>(small) % 16;
    result[2] = malloc(size_t{1} << 30) == nullptr;
    free(small);
    free(nullptr);
}

void stream_ordered_allocation() {
    section("stream-ordered");
    char* device = nullptr;
    SHOW(cudaMallocAsync(&device, 100, nullptr));
    SHOW(cudaMemsetAsync(device, 0, 100, nullptr));
    SHOW(cudaFreeAsync(device, nullptr));
    SHOW(cudaFreeAsync(nullptr, nullptr));
    SHOW(cudaMallocAsync(&device, 0, nullptr));
    SHOW(device == nullptr);
    SHOW(cudaMallocAsync(&device, 100, nullptr));
    SHOW(cudaStreamSynchronize(nullptr));
    SHOW(cudaFree(device));
    SHOW(cudaMalloc(&device, 100));
    SHOW(cudaFreeAsync(device, nullptr));
    SHOW(cudaStreamSynchronize(nullptr));
}

void heap() {
    section("heap");
    int* device = nullptr;
    int result[3] = {};
    SHOW(cudaMalloc(&device, sizeof result));
    SHOW_LAUNCH(use_heap<<<1, 1>>>(device));
    SHOW(cudaMemcpy(result, device, sizeof result, cudaMemcpyDeviceToHost));
    SHOW_BYTES(result, sizeof result);
    SHOW(cudaFree(device));
}

}  // namespace

void topic::allocation() {
    char host[16] = {};
    char* device = host;
    section("sizes");
    SHOW(cudaMalloc(&device, 0));
    SHOW(device == nullptr);
    device = host;
    SHOW(cudaMalloc(&device, size_t{1} << 50));
    SHOW(device == nullptr);
    SHOW(cudaMalloc(&device, SIZE_MAX));
    SHOW(cudaMalloc(&device, static_cast<size_t>(-4096)));
    SHOW(cudaMalloc(static_cast<void**>(nullptr), 16));
    SHOW(cudaMalloc(&device, 1));
    SHOW(reinterpret_cast<uintptr_t>(device) % 256);
    SHOW(cudaFree(device));

    section("free");
    SHOW(cudaMalloc(&device, 1000));
    SHOW(cudaFree(nullptr));
    SHOW(cudaFree(host));
    SHOW(cudaFree(device + 256));
    SHOW(cudaFreeHost(device));
    SHOW(cudaFree(device));
    section("free again");
    SHOW(cudaFree(device));

    section("free memory");
    size_t free = 0, total = 0;
    SHOW(cudaMemGetInfo(&free, &total));
    SHOW(0 < free && free <= total);

    stream_ordered_allocation();
    heap();
}

void topic::copies() {
    char host[2048] = {}, back[2048] = {};
    char *device = nullptr, *other = nullptr, *freed = nullptr;
    count_up(host, sizeof host);
    section("right");
    SHOW(cudaMalloc(&device, 1000));
    SHOW(cudaMalloc(&other, 1000));
    SHOW(cudaMemcpy(device, host, 1000, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(other, device, 1000, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(other + 1, device + 33, 3, cudaMemcpyDefault));
    SHOW(cudaMemcpy(other + 5, host + 65, 2, cudaMemcpyDefault));
    SHOW(cudaMemset(other + 9, 0x1234, 3));
    SHOW(cudaMemsetAsync(other + 13, -1, 2));
    SHOW(cudaMemcpyPeer(other + 16, 0, device + 100, 0, 2));
    SHOW(cudaMemcpy(back, other, 20, cudaMemcpyDefault));
    SHOW(cudaMemcpy(back + 20, host + 200, 2, cudaMemcpyHostToHost));
    SHOW(cudaMemcpyAsync(back + 22, device + 998, 2, cudaMemcpyDeviceToHost));
    SHOW(cudaDeviceSynchronize());
    SHOW_BYTES(back, 24);

    section("nothing to do");
    SHOW(cudaMemcpy(device, host, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, device, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, 0, static_cast<cudaMemcpyKind>(7)));
    SHOW(cudaMemcpy(device, device, 16, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemset(nullptr, 0, 0));
    SHOW(cudaMemset(host, 0, 0));

    section("past the end");
    SHOW(cudaMemcpy(device, host, 1001, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, 2048, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(back, device + 1, 1000, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(back, device + 1000, 1, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(other, device, 1001, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpyAsync(device, host, 1001, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(device, 0, 1001));
    SHOW(cudaMemset(device + 1000, 0, 1));
    SHOW(cudaMemsetAsync(device + 1, 0, 1000));

    section("freed");
    SHOW(cudaMalloc(&freed, 1000));
    SHOW(cudaFree(freed));
    SHOW(cudaMemcpy(freed, host, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(back, freed, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemset(freed, 0, 16));

    section("null");
    SHOW(cudaMemcpy(nullptr, host, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, nullptr, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(nullptr, device, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(back, nullptr, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemset(nullptr, 0, 16));

    section("wrong direction");
    SHOW(cudaMemcpy(device, host, 16, static_cast<cudaMemcpyKind>(7)));
    SHOW(cudaMemcpy(device, host, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 16, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(device, host, 16, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(back, device, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(back, device, 16, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(back, device, 16, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(other, device, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(other, device, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(other, device, 16, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(back, host, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(back, host, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(back, host, 16, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpyAsync(device, host, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyAsync(back, device, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(back, 0, 16));

    section("afterwards");
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaFree(device));
    SHOW(cudaFree(other));
}

void topic::symbols() {
    int host[8] = {};
    int* address = nullptr;
    size_t size = 0;
    section("right");
    SHOW(cudaMemcpyFromSymbol(host, variable, 16));
    SHOW(cudaMemcpyFromSymbol(host + 4, constant, 12, 4));
    SHOW(cudaMemcpyFromSymbol(host + 7, zeroed, 4));
    SHOW_BYTES(host, sizeof host);
    SHOW(cudaMemcpyToSymbol(constant, host, 16));
    SHOW(cudaMemcpyToSymbolAsync(variable, host + 4, 4, 8));
    SHOW_LAUNCH(combine<<<1, 1>>>());
    SHOW(cudaMemcpyFromSymbolAsync(host, zeroed, 4));
    SHOW(cudaDeviceSynchronize());
    SHOW(host[0]);
    SHOW(cudaGetSymbolSize(&size, constant));
    SHOW(size);
    SHOW(cudaGetSymbolAddress(reinterpret_cast<void**>(&address), variable));
    SHOW(cudaMemset(address, 1, 4));
    SHOW(cudaMemcpyToSymbol(constant, address, 16, 0, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpyFromSymbol(host, constant, 16, 0, cudaMemcpyDefault));
    SHOW_BYTES(host, 16);

    section("wrong");
    SHOW(cudaMemcpyToSymbol(constant, host, 0));
    SHOW(cudaMemcpyToSymbol(constant, host, 17));
    SHOW(cudaMemcpyToSymbol(constant, host, 16, 4));
    SHOW(cudaMemcpyFromSymbol(host, variable, 4, 16));
    SHOW(cudaMemcpyToSymbol(constant, host, 16, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyToSymbol(constant, host, 16, 0, cudaMemcpyHostToHost));
    SHOW(cudaMemcpyToSymbol(constant, host, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyFromSymbol(host, constant, 16, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyToSymbol(host_variable, host, 16));
    SHOW(cudaMemcpyToSymbol(host_variable, host, 0));
    SHOW(cudaMemcpyToSymbol("constant", host, 16));
    SHOW(cudaMemcpyToSymbol(&zeroed, host, 4));
    SHOW(cudaMemcpyToSymbol(address, host, 16));
    SHOW(cudaMemcpyToSymbol(static_cast<const void*>(nullptr), host, 16));
    SHOW(cudaGetSymbolSize(&size, host_variable));
    SHOW(cudaGetSymbolAddress(reinterpret_cast<void**>(&address), host_variable));
    SHOW(cudaMemcpy(variable, host, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, variable, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemset(variable, 0, 16));
    SHOW(cudaGetSymbolAddress(reinterpret_cast<void**>(&address), constant));
    SHOW(cudaMemcpy(address, host, 20, cudaMemcpyHostToDevice));
    SHOW(cudaFree(address));
}
