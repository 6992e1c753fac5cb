// The tensor memory accelerator: tensor maps on the host, and copies of tiles in a kernel.
#pragma once

#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <type_traits>

#include "mbarrier.hpp"

// Of a stack of matrices. A single matrix is a stack of one.
struct Sides {
    int rows;
    int columns;
    int layers = 1;
};

// Describes an array of floats or halves, and the tiles in which it is to be copied.
template <typename Element>
CUtensorMap tensor_map(const Element* array, Sides whole, Sides tile,
                       CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE) {
    // In these lists, the index that varies fastest comes first. Its stride is left out.
    const cuuint64_t sizes[] = {cuuint64_t(whole.columns), cuuint64_t(whole.rows), cuuint64_t(whole.layers)};
    const cuuint64_t strides_in_bytes[] = {sizes[0] * sizeof(Element), sizes[1] * sizes[0] * sizeof(Element)};
    const cuuint32_t box[] = {cuuint32_t(tile.columns), cuuint32_t(tile.rows), cuuint32_t(tile.layers)};
    const cuuint32_t steps[] = {1, 1, 1};
    const auto type =
        std::is_same_v<Element, float> ? CU_TENSOR_MAP_DATA_TYPE_FLOAT32 : CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
    CUtensorMap map;
    const CUresult result =
        cuTensorMapEncodeTiled(&map, type, 3, const_cast<Element*>(array), sizes, strides_in_bytes, box,
                               steps, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
                               CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    if (result != CUDA_SUCCESS) {
        std::fprintf(stderr, "cuTensorMapEncodeTiled failed with error %d.\n", result);
        std::exit(EXIT_FAILURE);
    }
    return map;
}

// Where a tile's first element lies in the array.
struct Corner {
    int row;
    int column;
    int layer = 0;
};

// One thread starts the copy of a whole tile. What lies beyond the array becomes 0. All the tile's bytes,
// those zeros too, are counted at the barrier when they have come.
__device__ inline void load_tile(void* tile, const CUtensorMap& map, Corner at, Barrier& barrier) {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, "
        "%4}], "
        "[%5];" ::"r"(shared_address(tile)),
        "l"(&map), "r"(at.column), "r"(at.row), "r"(at.layer), "r"(barrier.address())
        : "memory");
}

// The same, into each block of the cluster whose bit is set in `blocks`. Each gets the tile at the same place
// in its own shared memory, and the bytes are counted at its own barrier.
__device__ inline void multicast_tile(void* tile, const CUtensorMap& map, Corner at, Barrier& barrier,
                                      unsigned short blocks) {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
        "[%0], "
        "[%1, {%2, %3, %4}], [%5], %6;" ::"r"(shared_address(tile)),
        "l"(&map), "r"(at.column), "r"(at.row), "r"(at.layer), "r"(barrier.address()), "h"(blocks)
        : "memory");
}

// One thread starts the copy of a tile to the array. What would lie beyond the array is left out.
__device__ inline void store_tile(const CUtensorMap& map, Corner at, const void* tile) {
    asm volatile(
        "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];" ::"l"(&map),
        "r"(at.column), "r"(at.row), "r"(at.layer), "r"(shared_address(tile))
        : "memory");
    asm volatile("cp.async.bulk.commit_group;" ::: "memory");
}

// Waits until this thread's stores have read their tiles, except for the latest `pending` of them. Only then
// may a tile be changed, or its block end.
template <int pending = 0>
__device__ void wait_for_stores() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(pending) : "memory");
}

// Lets later copies and wgmma instructions see what this thread has stored in shared memory.
__device__ inline void proxy_fence() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}
