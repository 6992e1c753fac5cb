// The occupancy calls. Cards differ in their shared memory, so sizes are taken from the card's own.
#include "../show.hpp"
#include "../topics.hpp"

namespace {

__constant__ int table[100];

__global__ void plain() {}

__global__ void __launch_bounds__(128) bounded() {}

__global__ void with_tile(int* out) {
    __shared__ int tile[1024];
    tile[threadIdx.x] = table[threadIdx.x];
    __syncthreads();
    *out = tile[*out];
}

__host__ __device__ size_t bytes_for(int threads) {
    return threads * 64;
}

template <class Kernel>
int resident(Kernel kernel, int threads, size_t shared_bytes) {
    int blocks = -1;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes);
    return blocks;
}

template <class Kernel>
long long available(Kernel kernel, int blocks, int threads) {
    size_t bytes = 99;
    const cudaError_t error = cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, kernel, blocks, threads);
    cudaGetLastError();
    return error == cudaSuccess ? static_cast<long long>(bytes) : -static_cast<long long>(error);
}

}  // namespace

void topic::occupancy_calls() {
    cudaDeviceProp card{};
    cudaGetDeviceProperties(&card, 0);
    // The most that each of so many blocks can ask for: it is handed out in units of 128 bytes.
    const auto share = [&](int blocks) {
        return static_cast<long long>(card.sharedMemPerMultiprocessor / blocks / 128 * 128 -
                                      card.reservedSharedMemPerBlock);
    };

    section("threads");
    SHOW(resident(plain, 1, 0));
    SHOW(resident(plain, 64, 0));
    SHOW(resident(plain, 65, 0));
    SHOW(resident(plain, 256, 0));
    SHOW(resident(plain, 768, 0));
    SHOW(resident(plain, 1024, 0));
    SHOW(resident(bounded, 128, 0));
    SHOW(resident(bounded, 129, 0));

    section("shared memory");
    SHOW(resident(plain, 32, share(7)));
    SHOW(resident(plain, 32, share(7) + 1));
    SHOW(resident(plain, 32, share(22)));
    SHOW(resident(plain, 32, share(22) + 1));
    SHOW(resident(with_tile, 32, share(7) - 4096));
    SHOW(resident(with_tile, 32, share(7) - 4095));
    SHOW(resident(plain, 32, share(2)));
    SHOW(available(plain, 1, 32));
    SHOW(available(with_tile, 1, 32));
    SHOW(available(plain, 8, 32) - share(8));
    SHOW(available(with_tile, 8, 32) - share(8));
    SHOW(available(plain, 0, 32));
    SHOW(available(plain, 3, 1024));

    section("on request");
    const int most = static_cast<int>(card.sharedMemPerBlockOptin);
    SHOW(card.sharedMemPerMultiprocessor - card.sharedMemPerBlockOptin);
    SHOW(cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, most + 1));
    SHOW(cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
    SHOW(resident(plain, 32, share(2)));
    SHOW(resident(plain, 32, share(2) + 1));
    SHOW(resident(plain, 32, most));
    SHOW(resident(plain, 32, most + 1));
    SHOW(available(plain, 1, 32) - most);

    section("suggestions");
    int grid = 0, threads = 0;
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &threads, plain));
    SHOW(threads);
    SHOW(grid / card.multiProcessorCount);
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &threads, plain, 0, 300));
    SHOW(threads);
    SHOW(grid / card.multiProcessorCount);
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &threads, plain, most));
    SHOW(threads);
    SHOW(grid / card.multiProcessorCount);
    SHOW(cudaOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &threads, with_tile, bytes_for));
    SHOW(threads);
    SHOW(grid / card.multiProcessorCount);

    section("attributes");
    cudaFuncAttributes attributes{};
    SHOW(cudaFuncGetAttributes(&attributes, with_tile));
    SHOW(attributes.sharedSizeBytes);
    SHOW(attributes.maxDynamicSharedSizeBytes);
    SHOW(attributes.maxThreadsPerBlock);
    SHOW(attributes.ptxVersion);
    SHOW(attributes.preferredShmemCarveout);
}
