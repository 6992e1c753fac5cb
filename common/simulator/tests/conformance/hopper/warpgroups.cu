// wgmma with every swizzle and both majors, stmatrix, elect and setmaxnreg.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "hopper.cuh"

namespace {

constexpr int elements = 16 * 1024;
constexpr int per_thread = 36;  // Of 64 × 72 sums.

enum class Form { plain, a_transposed, b_transposed, a_in_registers, negated, overwrites, bfloat, half_sums };

#define FOUR(at) "+r"(sums[at]), "+r"(sums[at + 1]), "+r"(sums[at + 2]), "+r"(sums[at + 3])
#define HALF_SUMS "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17"
#define FLOAT_SUMS \
    HALF_SUMS ", %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35"
#define PRODUCT(types, sums_and_rest)                                                                        \
    asm volatile("wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned.m64n72k16." types " " sums_and_rest \
                 "; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"                       \
                 : FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), FOUR(24), FOUR(28), FOUR(32)     \
                 : "l"(a), "l"(b), "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3])                    \
                 : "memory")

// The descriptors count from the start of the tile. All the numbers are small and whole, so every sum is
// exact.
template <Form form>
__global__ void multiply(std::uint64_t a, std::uint64_t b, unsigned* results) {
    __shared__ alignas(1024) unsigned short tile[elements];
    for (unsigned i = threadIdx.x; i < elements; i += blockDim.x) {
        const float number = static_cast<int>(i * 2654435761U >> 13 & 7) - 3;
        tile[i] =
            form == Form::bfloat ? __float_as_uint(number) >> 16 : __half_as_ushort(__float2half(number));
    }
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    a += shared_address(tile) % (1 << 18) / 16;
    b += shared_address(tile) % (1 << 18) / 16;
    unsigned left[4];
    for (int i = 0; i < 4; ++i) left[i] = tile[threadIdx.x * 8 + i] | tile[threadIdx.x * 8 + i + 4] << 16;
    unsigned sums[per_thread];
    for (int i = 0; i < per_thread; ++i) sums[i] = form == Form::half_sums ? 0x40003C00 : __float_as_uint(i);

    if constexpr (form == Form::plain) PRODUCT("f32.f16.f16", "{" FLOAT_SUMS "}, %36, %37, 1, 1, 1, 0, 0");
    if constexpr (form == Form::a_transposed)
        PRODUCT("f32.f16.f16", "{" FLOAT_SUMS "}, %36, %37, 1, 1, 1, 1, 0");
    if constexpr (form == Form::b_transposed)
        PRODUCT("f32.f16.f16", "{" FLOAT_SUMS "}, %36, %37, 1, 1, 1, 0, 1");
    if constexpr (form == Form::a_in_registers)
        PRODUCT("f32.f16.f16", "{" FLOAT_SUMS "}, {%38, %39, %40, %41}, %37, 1, 1, 1, 0");
    if constexpr (form == Form::negated) PRODUCT("f32.f16.f16", "{" FLOAT_SUMS "}, %36, %37, 1, 1, -1, 0, 0");
    if constexpr (form == Form::overwrites)
        PRODUCT("f32.f16.f16", "{" FLOAT_SUMS "}, %36, %37, 0, -1, -1, 0, 0");
    if constexpr (form == Form::bfloat) PRODUCT("f32.bf16.bf16", "{" FLOAT_SUMS "}, %36, %37, 1, 1, 1, 0, 0");
    if constexpr (form == Form::half_sums) PRODUCT("f16.f16.f16", "{" HALF_SUMS "}, %36, %37, 1, 1, 1, 0, 0");
    // A sum of 0 may have either sign.
    for (int i = 0; i < per_thread; ++i)
        results[threadIdx.x * per_thread + i] = sums[i] << 1 == 0 ? 0 : sums[i];
}

template <bool transposes>
__global__ void store_matrices(unsigned* results) {
    __shared__ alignas(16) unsigned rows[56][4];
    const unsigned own = threadIdx.x * 0x10001 + 0x8000'0000;
    const unsigned row = shared_address(rows[threadIdx.x]);
#define STORE(way)                                                                               \
    asm volatile("stmatrix.sync.aligned.m8n8.x4" way                                             \
                 ".shared.b16 [%0], {%1, %2, %3, %4};"                                           \
                 "stmatrix.sync.aligned.m8n8.x2" way                                             \
                 ".shared.b16 [%0 + 512], {%2, %1};"                                             \
                 "stmatrix.sync.aligned.m8n8.x1" way ".shared.b16 [%0 + 768], {%3};" ::"r"(row), \
                 "r"(own), "r"(own + 0x100), "r"(own + 0x200), "r"(own + 0x300)                  \
                 : "memory")
    if constexpr (transposes) {
        STORE(".trans");
    } else {
        STORE("");
    }
    __syncwarp();
    for (int i = threadIdx.x; i < 56 * 4; i += 32) results[i] = rows[i / 4][i % 4];
}

__global__ void elect(unsigned members, unsigned* results) {
    unsigned seen = 0;
    if ((members >> threadIdx.x & 1) != 0)
        asm volatile("{ .reg .pred p; elect.sync %0|p, %1; @p add.u32 %0, %0, 0x100; }"
                     : "=r"(seen)
                     : "r"(members));
    results[threadIdx.x] = seen;
}

__global__ void __launch_bounds__(384, 1) trade_registers(unsigned* results) {
    if (threadIdx.x < 128) {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    } else {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    }
    results[threadIdx.x] = threadIdx.x;
}

constexpr std::uint64_t described(std::uint64_t start, std::uint64_t leading, std::uint64_t stride,
                                  std::uint64_t swizzle, std::uint64_t first_line = 0) {
    return start / 16 | leading / 16 << 16 | stride / 16 << 32 | first_line << 49 | swizzle << 62;
}

}  // namespace

void show_warpgroups() {
    unsigned* const results = lasting<unsigned>(128 * per_thread);
    const auto show = [&](int count, int shown) {
        std::printf(" %d", cudaDeviceSynchronize());
        show_words(results, count, shown);
    };
    for (int swizzle = 0; swizzle < 4; ++swizzle) {
        const auto show_product = [&](const char* name, auto kernel, int a_start = 0, int b_start = 16384,
                                      int first_line = 0) {
            std::printf("wgmma, %s, swizzle mode %d =", name, swizzle);
            kernel<<<1, 128>>>(described(a_start, 2048, 1024, swizzle, first_line),
                               described(b_start, 3072, 1024, swizzle, first_line), results);
            show(128 * per_thread, 6);
        };
        show_product("plain", multiply<Form::plain>);
        show_product("further along the rows", multiply<Form::plain>, 32, 16384 + 96);
        show_product("further down", multiply<Form::plain>, 384, 16384 + 384);
        show_product("with a base offset", multiply<Form::plain>, 384, 16384 + 384, 3);
        show_product("A transposed", multiply<Form::a_transposed>);
        show_product("B transposed", multiply<Form::b_transposed>);
        if (swizzle != 1) continue;
        show_product("A in registers", multiply<Form::a_in_registers>);
        show_product("negated", multiply<Form::negated>);
        show_product("overwriting", multiply<Form::overwrites>);
        show_product("bfloat16", multiply<Form::bfloat>);
        show_product("sums in halves", multiply<Form::half_sums>);
    }
    for (const bool transposes : {false, true}) {
        std::printf("stmatrix, transposed %d =", transposes);
        (transposes ? store_matrices<true> : store_matrices<false>)<<<1, 32>>>(results);
        show(56 * 4, 8);
    }
    for (const unsigned members : {0xFFFFFFFFU, 0xFF0U}) {
        std::printf("elect among %x =", members);
        elect<<<1, 32>>>(members, results);
        show(32, 8);
    }
    std::printf("setmaxnreg =");
    trade_registers<<<1, 384>>>(results);
    show(384, 2);
}
