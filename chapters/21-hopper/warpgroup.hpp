// The instructions of a warpgroup: four warps in a row, of which the first has a number that is a multiple
// of 4. All its 128 threads must call each of these functions together.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>
#include <cstring>

#include "mbarrier.hpp"

inline constexpr int warpgroup_size = 128;

// Rows of 64 halves, as a copy with CU_TENSOR_MAP_SWIZZLE_128B leaves them. The pattern repeats after 8 rows.
template <int rows>
struct alignas(1024) SwizzledTile {
    static constexpr int columns = 64;

    __half at[rows][columns];
};

// Tells wgmma where a factor lies. `first` is where its first element would be without the swizzle, in a row
// whose number is a multiple of 8. `next_columns` matters only for a transposed factor of more than 64
// columns: it is the number of bytes to the tile that has the next 64.
__device__ inline std::uint64_t descriptor(const __half* first, unsigned next_columns = 0) {
    constexpr std::uint64_t next_eight_rows = 1024;  // Bytes.
    constexpr std::uint64_t swizzle_128_bytes = 1;
    const std::uint64_t start = shared_address(first) & 0x3FFFF;
    return start / 16 | next_columns / 16 << 16 | next_eight_rows / 16 << 32 | swizzle_128_bytes << 62;
}

// An instruction names each of its registers, so these lists are long.
// clang-format off
#define WGMMA_NAMES_0_TO_63 \
    "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, " \
    "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, " \
    "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, " \
    "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define WGMMA_NAMES_64_TO_127 \
    "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, " \
    "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, " \
    "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, " \
    "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
#define WGMMA_4(s, i) "+f"((s)[i][0]), "+f"((s)[i][1]), "+f"((s)[i][2]), "+f"((s)[i][3])
#define WGMMA_16(s, i) WGMMA_4(s, i), WGMMA_4(s, (i) + 1), WGMMA_4(s, (i) + 2), WGMMA_4(s, (i) + 3)
#define WGMMA_64(s, i) WGMMA_16(s, i), WGMMA_16(s, (i) + 4), WGMMA_16(s, (i) + 8), WGMMA_16(s, (i) + 12)
// clang-format on

// A thread's part of 64 rows of sums. A warp has 16 rows, in pieces of 8 columns, each laid out as
// mma.sync's.
template <int columns>
using Sums = float[columns / 8][4];

// Starts sums += A·Bᵀ, where A is 64 × 16 and B is 128 × 16. If `adds` is false, it is = and not +=.
__device__ inline void start_product(Sums<128>& sums, std::uint64_t a, std::uint64_t b, bool adds = true) {
    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %66, 0; wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 "
        "{" WGMMA_NAMES_0_TO_63 "}, %64, %65, p, 1, 1, 0, 0; }"
        : WGMMA_64(sums, 0)
        : "l"(a), "l"(b), "r"(unsigned{adds}));
}

// The same, where B is 256 × 16.
__device__ inline void start_product(Sums<256>& sums, std::uint64_t a, std::uint64_t b, bool adds = true) {
    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %130, 0; wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 "
        "{" WGMMA_NAMES_0_TO_63 ", " WGMMA_NAMES_64_TO_127 "}, %128, %129, p, 1, 1, 0, 0; }"
        : WGMMA_64(sums, 0), WGMMA_64(sums, 16)
        : "l"(a), "l"(b), "r"(unsigned{adds}));
}

// Starts sums += A·B. Here A is in registers, laid out as mma.sync's, and B is 16 × 128.
__device__ inline void start_product(Sums<128>& sums, const unsigned (&a)[4], std::uint64_t b) {
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 "
        "{" WGMMA_NAMES_0_TO_63 "}, {%64, %65, %66, %67}, %68, 1, 1, 1, 1;"
        : WGMMA_64(sums, 0)
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b));
}

// This has no instruction. It keeps the compiler from moving any use of the sums past this point.
template <int pieces>
__device__ void pin(float (&sums)[pieces][4]) {
#pragma unroll
    for (int piece = 0; piece < pieces; ++piece) {
        asm volatile("" : WGMMA_4(sums, piece)::"memory");
    }
}

// Comes before a batch of products, and after all other work on the registers that they use.
template <int pieces>
__device__ void begin_batch(float (&sums)[pieces][4]) {
    pin(sums);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void commit_batch() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits for all the committed batches but the latest `pending`. Only then may their sums be used, or their
// factors changed.
template <int pending, int pieces>
__device__ void wait_for_batches(float (&sums)[pieces][4]) {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(pending) : "memory");
    pin(sums);
}

// From here on, each thread of the warpgroup has so many registers. It is a multiple of 8, from 24 to 256.
template <int registers>
__device__ void give_up_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(registers));
}

// This waits until the block's other warpgroups have given up enough.
template <int registers>
__device__ void take_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(registers));
}

// Rounds two neighbours to halves, and puts them in one register.
__device__ inline unsigned pair_of(float first, float second) {
    const __half2 halves = __floats2half2_rn(first, second);
    unsigned pair;
    memcpy(&pair, &halves, sizeof pair);
    return pair;
}

// Rounds the warpgroup's sums to halves, and stores those that lie in a matrix of `rows` × `columns`.
template <int pieces>
__device__ void store_sums(const float (&sums)[pieces][4], __half* matrix, int rows, int columns, int top,
                           int left) {
    const int lane = threadIdx.x % 32;
    const int warp = threadIdx.x % warpgroup_size / 32;
#pragma unroll
    for (int lower = 0; lower < 2; ++lower) {
        const int row = top + 16 * warp + 8 * lower + lane / 4;
#pragma unroll
        for (int piece = 0; piece < pieces; ++piece) {
            const int column = left + 8 * piece + lane % 4 * 2;
            if (row < rows && column < columns) {
                reinterpret_cast<__half2&>(matrix[row * columns + column]) =
                    __floats2half2_rn(sums[piece][2 * lower], sums[piece][2 * lower + 1]);
            }
        }
    }
}
