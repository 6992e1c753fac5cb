// Integer arithmetic.
#include "../topics.hpp"
#include "forms.cuh"

#define ARITHMETIC(width, type)                      \
    BINARY(width, few_pairs_##width, "add." type);   \
    BINARY(width, few_pairs_##width, "sub." type);   \
    BINARY(width, pairs_##width, "mul.lo." type);    \
    BINARY(width, pairs_##width, "mul.hi." type);    \
    TERNARY(width, triples_##width, "mad.lo." type); \
    TERNARY(width, triples_##width, "mad.hi." type); \
    TERNARY(width, triples_##width, "sad." type);    \
    BINARY(width, divisions_##width, "div." type);   \
    BINARY(width, divisions_##width, "rem." type);   \
    BINARY(width, few_pairs_##width, "min." type);   \
    BINARY(width, few_pairs_##width, "max." type)

#define WIDE(width, wide, type)                                                  \
    FORM(wide, width, width, width, pairs_##width, "mul.wide." type " d, a, b"); \
    FORM(wide, width, width, wide, triples_##width##_##wide, "mad.wide." type " d, a, b, c")

#define PRODUCTS_24(type)                      \
    BINARY(32, pairs_32, "mul24.lo." type);    \
    BINARY(32, pairs_32, "mul24.hi." type);    \
    TERNARY(32, triples_32, "mad24.lo." type); \
    TERNARY(32, triples_32, "mad24.hi." type)

// Each chain ends by reading the carry, or by a result that depends on it.
#define CARRIES(width, type)                                                                  \
    CHAIN(width, "add.cc." type " d, a, b; addc." type " d, 0, 0");                           \
    CHAIN(width, "sub.cc." type " d, a, b; subc." type " d, 0, 0");                           \
    CHAIN(width, "add.cc." type " d, c, c; addc." type " d, a, b");                           \
    CHAIN(width, "sub.cc." type " d, 1, c; subc." type " d, a, b");                           \
    CHAIN(width, "add.cc." type " d, c, c; addc.cc." type " d, a, b; addc." type " d, 0, 0"); \
    CHAIN(width, "sub.cc." type " d, 1, c; subc.cc." type " d, a, b; subc." type " d, 0, 0"); \
    CHAIN(width, "mad.lo.cc." type " d, a, b, c; madc.hi." type " d, a, b, 0");               \
    CHAIN(width, "mad.hi.cc." type " d, a, b, c; addc." type " d, 0, 0");                     \
    CHAIN(width, "add.cc." type " d, c, c; madc.lo.cc." type " d, a, b, c; addc." type " d, 0, 0")
#define CHAIN(width, text) FORM(width, width, width, width, triples_##width, text)

namespace {

struct Arithmetic {
    static __host__ __device__ void list(Forms& forms) {
        ARITHMETIC(16, "u16");
        ARITHMETIC(16, "s16");
        ARITHMETIC(32, "u32");
        ARITHMETIC(32, "s32");
        ARITHMETIC(64, "u64");
        ARITHMETIC(64, "s64");
        UNARY(16, values_16, "abs.s16");
        UNARY(32, values_32, "abs.s32");
        UNARY(64, values_64, "abs.s64");
        UNARY(16, values_16, "neg.s16");
        UNARY(32, values_32, "neg.s32");
        UNARY(64, values_64, "neg.s64");
    }
};

struct Extended {
    static __host__ __device__ void list(Forms& forms) {
        WIDE(16, 32, "u16");
        WIDE(16, 32, "s16");
        WIDE(32, 64, "u32");
        WIDE(32, 64, "s32");
        PRODUCTS_24("u32");
        PRODUCTS_24("s32");
        BINARY(32, pairs_32, "add.sat.s32");
        BINARY(32, pairs_32, "sub.sat.s32");
        TERNARY(32, triples_32, "mad.hi.sat.s32");
        TERNARY(32, triples_32, "mad24.hi.sat.s32");
        CARRIES(32, "u32");
        CARRIES(32, "s32");
        CARRIES(64, "u64");
    }
};

struct Immediates {
    static __host__ __device__ void list(Forms& forms) {
        FORM(16, 16, 16, 16, values_16, "add.s16 d, a, -300");
        FORM(32, 32, 32, 32, values_32, "add.s32 d, a, -2147483648");
        FORM(32, 32, 32, 32, values_32, "sub.s32 d, 0x10, a");
        FORM(32, 32, 32, 32, values_32, "mul.hi.s32 d, a, -1840700269");
        FORM(32, 32, 32, 32, values_32, "mul.hi.u32 d, a, -1431655765");
        FORM(32, 32, 32, 32, values_32, "min.u32 d, a, 4294967294U");
        FORM(32, 16, 16, 16, values_16, "mul.wide.u16 d, a, -21845");
        FORM(64, 32, 32, 32, values_32, "mul.wide.s32 d, a, -4");
        FORM(64, 32, 32, 32, values_32, "mul.wide.u32 d, a, -858993459");
        FORM(64, 64, 64, 64, values_64, "add.s64 d, a, -9223372036854775808");
        FORM(64, 64, 64, 64, values_64, "mul.hi.u64 d, a, 0xcccccccccccccccd");
    }
};

}  // namespace

void topic::integer() {
    print_forms<Arithmetic>();
    print_forms<Extended>();
    print_forms<Immediates>();
}
