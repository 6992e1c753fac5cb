// Conversions. A type of 8 bits lives in a register of 16.
#include "../topics.hpp"
#include "forms.cuh"

#define CVT(to, from, set, types) FORM(to, from, 32, 32, set, "cvt" types " d, a")

#define TO_INTEGERS(from, set, mode, type) \
    CVT(16, from, set, mode ".u8" type);   \
    CVT(16, from, set, mode ".s8" type);   \
    CVT(16, from, set, mode ".u16" type);  \
    CVT(16, from, set, mode ".s16" type);  \
    CVT(32, from, set, mode ".u32" type);  \
    CVT(32, from, set, mode ".s32" type);  \
    CVT(64, from, set, mode ".u64" type);  \
    CVT(64, from, set, mode ".s64" type)

#define FROM_INTEGERS(to, mode)          \
    CVT(to, 16, values_16, mode ".u16"); \
    CVT(to, 16, values_16, mode ".s16"); \
    CVT(to, 32, values_32, mode ".u32"); \
    CVT(to, 32, values_32, mode ".s32"); \
    CVT(to, 64, values_64, mode ".u64"); \
    CVT(to, 64, values_64, mode ".s64")

#define TO_WHOLE(mode)                           \
    TO_INTEGERS(16, whole_f16, mode, ".f16");    \
    TO_INTEGERS(32, whole_f32, mode, ".f32");    \
    TO_INTEGERS(64, whole_f64, mode, ".f64");    \
    CVT(32, 32, whole_f32, mode ".ftz.s32.f32"); \
    CVT(16, 16, whole_f16, mode ".f16.f16");     \
    CVT(32, 32, whole_f32, mode ".f32.f32");     \
    CVT(32, 32, whole_f32, mode ".ftz.f32.f32"); \
    CVT(64, 64, whole_f64, mode ".f64.f64")

#define TO_FLOATS(mode)                          \
    FROM_INTEGERS(16, mode ".f16");              \
    FROM_INTEGERS(32, mode ".f32");              \
    FROM_INTEGERS(64, mode ".f64");              \
    CVT(16, 32, narrowing_f32, mode ".f16.f32"); \
    CVT(16, 64, narrowing_f64, mode ".f16.f64"); \
    CVT(32, 64, narrowing_f64, mode ".f32.f64"); \
    CVT(32, 64, narrowing_f64, mode ".ftz.f32.f64")

#define TO_HALVES(mode)                                       \
    CVT(16, 32, narrowing_f32, mode ".bf16.f32");             \
    BINARY(32, narrowing_pairs_f32, "cvt" mode ".f16x2.f32"); \
    BINARY(32, narrowing_pairs_f32, "cvt" mode ".bf16x2.f32")

namespace {

struct BetweenIntegers {
    static __host__ __device__ void list(Forms& forms) {
        TO_INTEGERS(16, values_16, "", ".u8");
        TO_INTEGERS(16, values_16, "", ".s8");
        TO_INTEGERS(16, values_16, "", ".u16");
        TO_INTEGERS(16, values_16, "", ".s16");
        TO_INTEGERS(32, values_32, "", ".u32");
        TO_INTEGERS(32, values_32, "", ".s32");
        TO_INTEGERS(64, values_64, "", ".u64");
        TO_INTEGERS(64, values_64, "", ".s64");
    }
};

// A source is cut to its type, and a result is extended by its type to the width of its register.
struct InWiderRegisters {
    static __host__ __device__ void list(Forms& forms) {
        CVT(32, 32, values_32, ".s32.s8");
        CVT(32, 32, values_32, ".s32.s16");
        CVT(64, 64, values_64, ".s64.s32");
        CVT(64, 64, values_64, ".u64.u16");
        CVT(32, 32, values_32, ".s8.s32");
        CVT(32, 32, values_32, ".u16.s32");
        CVT(32, 32, whole_f32, ".rzi.s8.f32");
        CVT(32, 32, whole_f32, ".rzi.u8.f32");
    }
};

struct Saturating {
    static __host__ __device__ void list(Forms& forms) {
        CVT(16, 16, values_16, ".sat.u8.s16");
        CVT(16, 16, values_16, ".sat.s8.u16");
        CVT(16, 32, values_32, ".sat.u8.s32");
        CVT(16, 32, values_32, ".sat.s8.s32");
        CVT(16, 32, values_32, ".sat.u16.s32");
        CVT(16, 32, values_32, ".sat.s16.s32");
        CVT(16, 32, values_32, ".sat.u16.u32");
        CVT(32, 32, values_32, ".sat.u32.s32");
        CVT(32, 32, values_32, ".sat.s32.u32");
        CVT(64, 32, values_32, ".sat.u64.s32");
        CVT(32, 64, values_64, ".sat.u32.u64");
        CVT(32, 64, values_64, ".sat.u32.s64");
        CVT(32, 64, values_64, ".sat.s32.s64");
        CVT(64, 64, values_64, ".sat.u64.s64");
        CVT(64, 64, values_64, ".sat.s64.u64");
        CVT(32, 32, whole_f32, ".rni.sat.s32.f32");
        CVT(32, 32, values_f32, ".sat.f32.f32");
        CVT(32, 32, values_f32, ".ftz.sat.f32.f32");
        CVT(64, 64, values_f64, ".sat.f64.f64");
        CVT(32, 64, values_f64, ".rn.sat.f32.f64");
        CVT(16, 32, values_f32, ".rn.sat.f16.f32");
        CVT(32, 32, values_32, ".rn.sat.f32.s32");
        BINARY(32, pairs_32, "cvt.pack.sat.s16.s32");
        BINARY(32, pairs_32, "cvt.pack.sat.u16.s32");
        TERNARY(32, triples_32, "cvt.pack.sat.s8.s32.b32");
        TERNARY(32, triples_32, "cvt.pack.sat.u8.s32.b32");
    }
};

struct ToWhole {
    static __host__ __device__ void list(Forms& forms) {
        TO_WHOLE(".rni");
        TO_WHOLE(".rzi");
        TO_WHOLE(".rmi");
        TO_WHOLE(".rpi");
    }
};

struct ToFloats {
    static __host__ __device__ void list(Forms& forms) {
        TO_FLOATS(".rn");
        TO_FLOATS(".rz");
        TO_FLOATS(".rm");
        TO_FLOATS(".rp");
        TO_HALVES(".rn");
        TO_HALVES(".rz");
        TO_HALVES(".rn.relu");
        CVT(16, 32, narrowing_f32, ".rn.relu.f16.f32");
        CVT(32, 32, narrowing_f32, ".rna.tf32.f32");
        CVT(32, 16, values_16, ".rn.f32.u8");
        CVT(32, 16, values_16, ".rn.f32.s8");
        CVT(32, 16, values_f16, ".f32.f16");
        CVT(64, 16, values_f16, ".f64.f16");
        CVT(32, 16, values_bf16, ".f32.bf16");
        CVT(64, 32, values_f32, ".f64.f32");
        CVT(64, 32, values_f32, ".ftz.f64.f32");
        CVT(32, 32, values_f32, ".ftz.f32.f32");
    }
};

}  // namespace

void topic::convert() {
    print_forms<BetweenIntegers>();
    print_forms<InWiderRegisters>();
    print_forms<Saturating>();
    print_forms<ToWhole>();
    print_forms<ToFloats>();
}
