// Arithmetic in f16 and bf16, single and packed. The comparisons of f16 are in compare.cu.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../topics.hpp"
#include "forms.cuh"

#define ARITHMETIC(width, pairs, triples, mode) \
    BINARY(width, pairs, "add" mode);           \
    BINARY(width, pairs, "sub" mode);           \
    BINARY(width, pairs, "mul" mode);           \
    TERNARY(width, triples, "fma" mode)

#define IN_EVERY_TYPE(width, type)                        \
    TERNARY(width, triples_##type, "fma.rn.relu." #type); \
    BINARY(width, pairs_##type, "min." #type);            \
    BINARY(width, pairs_##type, "max." #type);            \
    BINARY(width, pairs_##type, "min.NaN." #type);        \
    BINARY(width, pairs_##type, "max.NaN." #type);        \
    UNARY(width, numbers_##type, "abs." #type);           \
    UNARY(width, numbers_##type, "neg." #type)

namespace {

struct Instructions {
    static __host__ __device__ void list(Forms& forms) {
        ARITHMETIC(16, pairs_f16, triples_f16, ".rn.f16");
        ARITHMETIC(16, few_pairs_f16, triples_f16, ".rn.ftz.f16");
        ARITHMETIC(16, few_pairs_f16, triples_f16, ".rn.sat.f16");
        ARITHMETIC(32, pairs_f16x2, triples_f16x2, ".rn.f16x2");
        ARITHMETIC(32, pairs_f16x2, triples_f16x2, ".rn.ftz.sat.f16x2");
        BINARY(16, few_pairs_f16, "add.f16");
        BINARY(32, pairs_f16x2, "mul.f16x2");
        BINARY(16, few_pairs_f16, "min.ftz.f16");
        TERNARY(16, triples_bf16, "fma.rn.bf16");
        TERNARY(32, triples_bf16x2, "fma.rn.bf16x2");
        IN_EVERY_TYPE(16, f16);
        IN_EVERY_TYPE(32, f16x2);
        IN_EVERY_TYPE(16, bf16);
        IN_EVERY_TYPE(32, bf16x2);
    }
};

// compute_80 has no instructions for most of these; the headers build them from others.
struct Functions {
    static __host__ __device__ void list(Forms& forms) {
        EXPRESSION(__nv_bfloat16, pairs_bf16, "", __hadd(a, b));
        EXPRESSION(__nv_bfloat16, few_pairs_bf16, "", __hsub(a, b));
        EXPRESSION(__nv_bfloat16, pairs_bf16, "", __hmul(a, b));
        EXPRESSION(__nv_bfloat16, few_pairs_bf16, "", __heq(a, b));
        EXPRESSION(__nv_bfloat16, few_pairs_bf16, "", __hlt(a, b));
        EXPRESSION(__nv_bfloat16, few_pairs_bf16, "", __hgeu(a, b));
        EXPRESSION(__nv_bfloat16, numbers_bf16, "", __bfloat162float(a));
        EXPRESSION(__nv_bfloat162, pairs_bf16x2, "", __hadd2(a, b));
        EXPRESSION(__nv_bfloat162, pairs_bf16x2, "", __hmul2(a, b));
        EXPRESSION(__nv_bfloat162, pairs_bf16x2, "", __hlt2(a, b));
        EXPRESSION(__nv_bfloat162, pairs_bf16x2, "", __hne2(a, b));
        EXPRESSION(__half, values_f16, "", __hisnan(a));
        EXPRESSION(__half, values_f16, "", __hisinf(a));
        EXPRESSION(__half2, pairs_f16x2, "", __hble2(a, b));
        EXPRESSION(__half2, pairs_f16x2, "", __lows2half2(a, b));
        EXPRESSION(__half2, values_f16x2, "", __lowhigh2highlow(a));
        EXPRESSION(__half2, values_f16x2, "", __half22float2(a));
        // These round a single-precision approximation, which can move the result by one place.
        EXPRESSION(__half, few_pairs_f16, "f16 ulp 1", __hdiv(a, b));
        EXPRESSION(__half, values_f16, "f16 ulp 1", hsqrt(a));
        EXPRESSION(__half, values_f16, "f16 ulp 1", hexp(a));
        EXPRESSION(__half, values_f16, "f16 ulp 1", hlog(a));
    }
};

}  // namespace

void topic::half_precision() {
    print_forms<Instructions>();
    print_forms<Functions>();
}
