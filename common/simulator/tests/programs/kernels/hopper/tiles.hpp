// A matrix of 32 × 32 ints that counts up, and a tensor map of it from a function that the driver is asked
// for.
#pragma once

#include <cuda.h>

#include <cuda/barrier>
#include <cuda/ptx>
#include <numeric>

using BlockBarrier = cuda::barrier<cuda::thread_scope_block>;
#pragma nv_diag_suppress static_var_with_dynamic_init

struct Matrix {
    static constexpr unsigned side = 32;

    Matrix(unsigned tile_rows, unsigned tile_columns) {
        cudaMallocManaged(&at, side * side * sizeof(int));
        std::iota(at, at + side * side, 0);
        void* encode = nullptr;
#if CUDART_VERSION >= 12050
        cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000, cudaEnableDefault);
#else
        cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &encode, cudaEnableDefault);
#endif
        const cuuint64_t sizes[] = {side, side}, strides[] = {side * sizeof(int)};
        const cuuint32_t box[] = {tile_columns, tile_rows}, steps[] = {1, 1};
        reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(
            &map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, at, sizes, strides, box, steps,
            CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
            CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    }
    ~Matrix() {
        cudaFree(at);
    }

    int* at = nullptr;
    CUtensorMap map{};
};

// For a block of one thread.
#define LOAD_AND_WAIT(tile, map, ...)                                                             \
    __shared__ BlockBarrier barrier;                                                              \
    init(&barrier, 1);                                                                            \
    cuda::ptx::cp_async_bulk_tensor(cuda::ptx::space_cluster, cuda::ptx::space_global, tile, map, \
                                    __VA_ARGS__, cuda::device::barrier_native_handle(barrier));   \
    barrier.wait(cuda::device::barrier_arrive_tx(barrier, 1, sizeof tile))
