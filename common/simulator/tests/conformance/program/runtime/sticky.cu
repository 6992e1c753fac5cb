// Faults in a kernel, and what each call returns once one has ended the context.
#undef NDEBUG
#include <cassert>
#include <cstdio>

#include "../show.hpp"
#include "../topics.hpp"

namespace {

__global__ void empty() {}

__global__ void write_to_null(char*, char* null) {
    *null = 1;
}

__global__ void write_misaligned(char* buffer, char*) {
    *reinterpret_cast<int*>(buffer + 1) = 1;
}

__global__ void fail_assertion(char* buffer, char*) {
    assert(buffer == nullptr);
}

__global__ void trap(char*, char*) {
    __trap();
}

void fault(void (*kernel)(char*, char*)) {
    char *device = nullptr, *other = nullptr;
    char host[16] = {};
    cudaStream_t stream = nullptr;
    cudaEvent_t event = nullptr;
    cudaDeviceProp properties{};
    int number = 0;
    section("before");
    SHOW(cudaMalloc(&device, sizeof host));
    SHOW(cudaStreamCreate(&stream));
    SHOW(cudaEventCreate(&event));

    section("fault");
    kernel<<<1, 1>>>(device, nullptr);
    SHOW_ALONE(cudaPeekAtLastError());
    SHOW_ALONE(cudaDeviceSynchronize());
    SHOW_ALONE(cudaPeekAtLastError());
    SHOW_ALONE(cudaGetLastError());
    SHOW_ALONE(cudaGetLastError());

    section("after");
    SHOW(cudaDeviceSynchronize());
    SHOW_LAUNCH(empty<<<1, 1>>>());
    SHOW(cudaMalloc(&other, 16));
    SHOW(cudaMallocHost(&other, 16));
    SHOW(cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost));
    SHOW(cudaMemset(device, 0, sizeof host));
    SHOW(cudaStreamQuery(stream));
    SHOW(cudaStreamSynchronize(stream));
    SHOW(cudaEventRecord(event));
    SHOW(cudaEventDestroy(event));
    SHOW(cudaStreamDestroy(stream));
    SHOW(cudaFree(device));
    SHOW(cudaFree(nullptr));
    SHOW(cudaGetDevice(&number));
    SHOW(cudaGetDeviceCount(&number));
    SHOW(cudaGetDeviceProperties(&properties, 0));
    SHOW(cudaSetDevice(0));

    section("reset");
    SHOW(cudaDeviceReset());
    SHOW(cudaMalloc(&other, 16));
    SHOW_LAUNCH(empty<<<1, 1>>>());
    SHOW(cudaFree(other));
}

}  // namespace

void topic::sticky_illegal_address() {
    fault(write_to_null);
}

void topic::sticky_misaligned() {
    fault(write_misaligned);
}

void topic::sticky_assert() {
    fault(fail_assertion);
}

void topic::sticky_trap() {
    fault(trap);
}
