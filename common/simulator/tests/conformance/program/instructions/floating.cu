// Single and double precision arithmetic with exactly specified results.
#include "../topics.hpp"
#include "forms.cuh"

#define ROUNDED(width, mode, pairs, triples)       \
    BINARY(width, pairs, "add" mode);              \
    BINARY(width, few_pairs_f##width, "sub" mode); \
    BINARY(width, pairs, "mul" mode);              \
    TERNARY(width, triples, "fma" mode);           \
    BINARY(width, pairs, "div" mode);              \
    UNARY(width, values_f##width, "sqrt" mode);    \
    UNARY(width, values_f##width, "rcp" mode)

#define SATURATED(mode)                    \
    BINARY(32, few_pairs_f32, "add" mode); \
    BINARY(32, few_pairs_f32, "sub" mode); \
    BINARY(32, few_pairs_f32, "mul" mode); \
    TERNARY(32, few_triples_f32, "fma" mode)

#define TEST(width, kind) \
    STEPS(32, width, 32, 32, values_f##width, "testp." kind ".f" #width " p, a; selp.u32 d, 1, 0, p")

#define UNROUNDED(width)                                    \
    BINARY(width, few_pairs_f##width, "add.f" #width);      \
    BINARY(width, few_pairs_f##width, "sub.f" #width);      \
    BINARY(width, few_pairs_f##width, "mul.f" #width);      \
    BINARY(width, pairs_f##width, "min.f" #width);          \
    BINARY(width, pairs_f##width, "max.f" #width);          \
    BINARY(width, few_pairs_f##width, "copysign.f" #width); \
    UNARY(width, numbers_f##width, "abs.f" #width);         \
    UNARY(width, numbers_f##width, "neg.f" #width);         \
    TEST(width, "finite");                                  \
    TEST(width, "infinite");                                \
    TEST(width, "number");                                  \
    TEST(width, "notanumber");                              \
    TEST(width, "normal");                                  \
    TEST(width, "subnormal")

namespace {

struct Single {
    static __host__ __device__ void list(Forms& forms) {
        ROUNDED(32, ".rn.f32", pairs_f32, triples_f32);
        ROUNDED(32, ".rz.f32", pairs_f32, triples_f32);
        ROUNDED(32, ".rm.f32", pairs_f32, triples_f32);
        ROUNDED(32, ".rp.f32", pairs_f32, triples_f32);
        UNROUNDED(32);
        TERNARY(32, few_triples_f32, "mad.rn.f32");
        BINARY(32, few_pairs_f32, "min.NaN.f32");
        BINARY(32, few_pairs_f32, "max.NaN.f32");
        FORM(32, 32, 32, 32, values_f32, "fma.rn.f32 d, a, 0fBF000000, 0f00000001");
        FORM(32, 32, 32, 32, values_f32, "mul.rn.f32 d, a, 0.1");
    }
};

struct FlushedAndSaturated {
    static __host__ __device__ void list(Forms& forms) {
        ROUNDED(32, ".rn.ftz.f32", few_pairs_f32, few_triples_f32);
        ROUNDED(32, ".rz.ftz.f32", few_pairs_f32, few_triples_f32);
        ROUNDED(32, ".rm.ftz.f32", few_pairs_f32, few_triples_f32);
        ROUNDED(32, ".rp.ftz.f32", few_pairs_f32, few_triples_f32);
        SATURATED(".rn.sat.f32");
        SATURATED(".rm.sat.f32");
        SATURATED(".rp.ftz.sat.f32");
        BINARY(32, few_pairs_f32, "min.ftz.f32");
        BINARY(32, few_pairs_f32, "max.ftz.f32");
        UNARY(32, numbers_f32, "abs.ftz.f32");
        UNARY(32, numbers_f32, "neg.ftz.f32");
    }
};

struct Double {
    static __host__ __device__ void list(Forms& forms) {
        ROUNDED(64, ".rn.f64", pairs_f64, triples_f64);
        ROUNDED(64, ".rz.f64", few_pairs_f64, triples_f64);
        ROUNDED(64, ".rm.f64", few_pairs_f64, triples_f64);
        ROUNDED(64, ".rp.f64", few_pairs_f64, triples_f64);
        UNROUNDED(64);
        TERNARY(64, triples_f64, "mad.rn.f64");
        FORM(64, 64, 64, 64, values_f64, "fma.rn.f64 d, a, 0dBFE0000000000000, 0d0000000000000001");
    }
};

}  // namespace

void topic::floating() {
    print_forms<Single>();
    print_forms<FlushedAndSaturated>();
    print_forms<Double>();
}
