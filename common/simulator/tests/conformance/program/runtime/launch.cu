// Launch configurations, shared-memory limits, function attributes and the last error.
#include "../show.hpp"
#include "../topics.hpp"

namespace {

__global__ void empty() {}

__global__ void __launch_bounds__(128) at_most_128() {}

__global__ void shares_1024(int* result) {
    __shared__ int words[256];
    words[threadIdx.x] = 1;
    __syncthreads();
    if (result != nullptr) *result = words[0];
}

struct Mixed {
    signed char small;
    double wide;
    short pair[2];
};

__global__ void add_arguments(int* result, signed char first, Mixed mixed, bool flag, long long last) {
    *result = static_cast<int>(first + mixed.small + mixed.wide + mixed.pair[1] + flag + (last >> 32));
}

// Records each thread's lane, to show how a block of three dimensions is cut into warps.
__global__ void write_lanes(char* lanes) {
    unsigned lane = 0;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    lanes[(threadIdx.x * blockDim.y + threadIdx.y) * blockDim.z + threadIdx.z] = static_cast<char>(lane);
}

void not_a_kernel() {}

void shapes() {
    section("shapes");
    SHOW_LAUNCH(empty<<<1, 1024>>>());
    SHOW_LAUNCH(empty<<<1, dim3(1, 1024)>>>());
    SHOW_LAUNCH(empty<<<1, dim3(4, 4, 64)>>>());
    SHOW_LAUNCH(empty<<<65536, 1>>>());
    SHOW_LAUNCH(empty<<<dim3(1, 65535), 1>>>());
    SHOW_LAUNCH(empty<<<dim3(1, 1, 65535), 1>>>());
    SHOW_LAUNCH(empty<<<0, 1>>>());
    SHOW_LAUNCH(empty<<<1, 0>>>());
    SHOW_LAUNCH(empty<<<dim3(1, 0), 1>>>());
    SHOW_LAUNCH(empty<<<dim3(1, 1, 0), 1>>>());
    SHOW_LAUNCH(empty<<<1, dim3(1, 0)>>>());
    SHOW_LAUNCH(empty<<<1, dim3(1, 1, 0)>>>());
    SHOW_LAUNCH(empty<<<1, 1025>>>());
    SHOW_LAUNCH(empty<<<1, dim3(1, 1025)>>>());
    SHOW_LAUNCH(empty<<<1, dim3(1, 1, 65)>>>());
    SHOW_LAUNCH(empty<<<1, dim3(32, 33)>>>());
    SHOW_LAUNCH(empty<<<1, dim3(65536, 65536)>>>());
    SHOW_LAUNCH(empty<<<0x80000000U, 1>>>());
    SHOW_LAUNCH(empty<<<dim3(1, 65536), 1>>>());
    SHOW_LAUNCH(empty<<<dim3(1, 1, 65536), 1>>>());
    SHOW_LAUNCH(at_most_128<<<1, 128>>>());
    SHOW_LAUNCH(at_most_128<<<1, 129>>>());
}

void shared_memory() {
    constexpr cudaFuncAttribute dynamic_bytes = cudaFuncAttributeMaxDynamicSharedMemorySize;
    constexpr cudaFuncAttribute carveout = cudaFuncAttributePreferredSharedMemoryCarveout;
    section("shared memory");
    int most = 0;
    cudaFuncAttributes attributes{};
    SHOW(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
    SHOW(cudaFuncGetAttributes(&attributes, shares_1024));
    SHOW(attributes.sharedSizeBytes);
    SHOW(attributes.maxDynamicSharedSizeBytes);
    SHOW(attributes.maxThreadsPerBlock);
    SHOW(attributes.ptxVersion);
    SHOW(attributes.preferredShmemCarveout);
    SHOW_LAUNCH(empty<<<1, 1, 49152>>>());
    SHOW_LAUNCH(empty<<<1, 1, 49153>>>());
    SHOW_LAUNCH(shares_1024<<<1, 1, 48128>>>(nullptr));
    SHOW_LAUNCH(shares_1024<<<1, 1, 48129>>>(nullptr));

    section("shared memory, raised");
    SHOW(cudaFuncSetAttribute(empty, dynamic_bytes, most + 1));
    SHOW(cudaFuncSetAttribute(empty, dynamic_bytes, -2));
    SHOW(cudaFuncSetAttribute(empty, dynamic_bytes, most));
    SHOW_LAUNCH(empty<<<1, 1, most>>>());
    SHOW_LAUNCH(empty<<<1, 1, most + 1>>>());
    SHOW(cudaFuncSetAttribute(shares_1024, dynamic_bytes, most - 1023));
    SHOW(cudaFuncSetAttribute(shares_1024, dynamic_bytes, most - 1024));

    section("shared memory, lowered");
    SHOW(cudaFuncSetAttribute(empty, dynamic_bytes, 100));
    SHOW_LAUNCH(empty<<<1, 1, 100>>>());
    SHOW_LAUNCH(empty<<<1, 1, 101>>>());
    SHOW(cudaFuncGetAttributes(&attributes, empty));
    SHOW(attributes.maxDynamicSharedSizeBytes);

    section("other attributes");
    SHOW(cudaFuncSetAttribute(empty, carveout, 50));
    SHOW(cudaFuncSetAttribute(empty, carveout, 101));
    SHOW(cudaFuncSetCacheConfig(empty, cudaFuncCachePreferShared));
    SHOW(cudaFuncGetAttributes(&attributes, at_most_128));
    SHOW(attributes.maxThreadsPerBlock);
    SHOW(cudaFuncGetAttributes(&attributes, not_a_kernel));
    SHOW(cudaFuncSetAttribute(not_a_kernel, dynamic_bytes, 100));
}

// These limits are the same for compute capabilities 8.0 and 9.0.
void occupancy() {
    section("occupancy");
    int blocks = -1, grid = -1, threads = -1;
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, empty, 32, 0));
    SHOW(blocks);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, empty, 200, 0));
    SHOW(blocks);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, empty, 1025, 0));
    SHOW(blocks);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, empty, 0, 0));
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &threads, empty));
    SHOW(threads);
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &threads, at_most_128));
    SHOW(threads);
}

void by_function() {
    section("by function");
    const auto* kernel = reinterpret_cast<const void*>(empty);
    const auto* host_function = reinterpret_cast<const void*>(not_a_kernel);
    SHOW(cudaLaunchKernel(kernel, 1, 1, nullptr, 0, nullptr));
    SHOW(cudaLaunchKernel(kernel, 0, 1, nullptr, 0, nullptr));
    SHOW(cudaLaunchKernel(kernel, 1, 1025, nullptr, 0, nullptr));
    SHOW(cudaLaunchKernel(host_function, 1, 1, nullptr, 0, nullptr));
    SHOW(cudaLaunchKernel(nullptr, 1, 1, nullptr, 0, nullptr));
    SHOW(cudaLaunchCooperativeKernel(kernel, 2, 32, nullptr, 0, nullptr));
    SHOW(cudaLaunchCooperativeKernel(kernel, 100000, 1024, nullptr, 0, nullptr));
    cudaLaunchConfig_t fitting{}, too_wide{};
    fitting.gridDim = too_wide.gridDim = 1;
    fitting.blockDim = 32;
    too_wide.blockDim = 1025;
    SHOW(cudaLaunchKernelEx(&fitting, empty));
    SHOW(cudaLaunchKernelEx(&too_wide, empty));
    SHOW(cudaDeviceSynchronize());
}

void arguments() {
    section("arguments");
    int* device = nullptr;
    int sum = 0;
    char lanes[60] = {};
    const Mixed mixed{20, 300.0, {0, 4000}};
    SHOW(cudaMalloc(&device, sizeof lanes));
    SHOW_LAUNCH(add_arguments<<<1, 1>>>(device, -2, mixed, true, 50000LL << 32));
    SHOW(cudaMemcpy(&sum, device, sizeof sum, cudaMemcpyDeviceToHost));
    SHOW(sum);
    SHOW_LAUNCH(write_lanes<<<1, dim3(5, 4, 3)>>>(reinterpret_cast<char*>(device)));
    SHOW(cudaMemcpy(lanes, device, sizeof lanes, cudaMemcpyDeviceToHost));
    SHOW_BYTES(lanes, sizeof lanes);
    SHOW(cudaFree(device));
}

void last_error() {
    section("after a bad launch");
    empty<<<1, 1025>>>();
    SHOW_ALONE(cudaPeekAtLastError());
    SHOW_ALONE(cudaPeekAtLastError());
    SHOW_ALONE(cudaDeviceSynchronize());
    SHOW_ALONE(cudaGetLastError());
    SHOW_ALONE(cudaGetLastError());

    section("after a bad launch and a good one");
    empty<<<1, 1025>>>();
    empty<<<1, 1>>>();
    SHOW_ALONE(cudaGetLastError());

    section("after two errors");
    empty<<<1, 1025>>>();
    SHOW_ALONE(cudaSetDevice(99));
    SHOW_ALONE(cudaGetLastError());
    SHOW_ALONE(cudaGetLastError());
}

}  // namespace

void topic::launch() {
    shapes();
    occupancy();
    by_function();
    arguments();
    shared_memory();
    last_error();
}
