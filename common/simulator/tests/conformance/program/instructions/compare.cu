// Comparisons and selections.
#include "../topics.hpp"
#include "forms.cuh"

#define SETP(width, set, test) STEPS(32, width, width, 32, set, "setp." test " p, a, b; selp.u32 d, 1, 0, p")

#define SETP_PACKED(width, set, test) \
    STEPS(32, width, width, 32, set, "setp." test " p|q, a, b; selp.u32 d, 1, 0, p; @q add.u32 d, d, 2")

#define EQUALITIES(EACH, width, set, type) \
    EACH(width, set, "eq." type);          \
    EACH(width, set, "ne." type)

#define ORDERED(EACH, width, set, type) \
    EQUALITIES(EACH, width, set, type); \
    EACH(width, set, "lt." type);       \
    EACH(width, set, "le." type);       \
    EACH(width, set, "gt." type);       \
    EACH(width, set, "ge." type)

#define FLOATING(EACH, width, set, type) \
    ORDERED(EACH, width, set, type);     \
    EACH(width, set, "equ." type);       \
    EACH(width, set, "neu." type);       \
    EACH(width, set, "ltu." type);       \
    EACH(width, set, "leu." type);       \
    EACH(width, set, "gtu." type);       \
    EACH(width, set, "geu." type);       \
    EACH(width, set, "num." type);       \
    EACH(width, set, "nan." type)

#define INTEGERS(width)                                     \
    EQUALITIES(SETP, width, few_pairs_##width, "b" #width); \
    ORDERED(SETP, width, few_pairs_##width, "s" #width);    \
    ORDERED(SETP, width, few_pairs_##width, "u" #width);    \
    SETP(width, few_pairs_##width, "lo.u" #width);          \
    SETP(width, few_pairs_##width, "ls.u" #width);          \
    SETP(width, few_pairs_##width, "hi.u" #width);          \
    SETP(width, few_pairs_##width, "hs.u" #width)

#define SET(width, values, test) FORM(32, width, width, 32, values, "set." test " d, a, b")
#define SET_16(width, values, test) FORM(16, width, width, 32, values, "set." test " d, a, b")

#define COMBINED(operation, third)                                           \
    STEPS(32, 32, 32, 32, triples_32,                                        \
          "setp.lt.s32 q, c, 1; setp.lt." operation ".s32 p|q, a, b, " third \
          "; selp.u32 d, 1, 0, p; @q add.u32 d, d, 2");                      \
    STEPS(32, 32, 32, 32, triples_32, "setp.lt.s32 q, c, 1; set.lt." operation ".u32.s32 d, a, b, " third)

#define SELECT(width, type) \
    STEPS(width, width, width, 32, patterns, "setp.eq.u32 p, c, 0x55555555; selp." type " d, a, b, p")

namespace {

struct Integers {
    static __host__ __device__ void list(Forms& forms) {
        INTEGERS(16);
        INTEGERS(32);
        INTEGERS(64);
        COMBINED("and", "q");
        COMBINED("or", "q");
        COMBINED("xor", "q");
        COMBINED("and", "!q");
    }
};

struct Floats {
    static __host__ __device__ void list(Forms& forms) {
        FLOATING(SETP, 32, pairs_f32, "f32");
        FLOATING(SETP, 32, few_pairs_f32, "ftz.f32");
        FLOATING(SETP, 64, pairs_f64, "f64");
        FLOATING(SETP, 16, few_pairs_f16, "f16");
        ORDERED(SETP, 16, few_pairs_f16, "ftz.f16");
        FLOATING(SETP_PACKED, 32, pairs_f16x2, "f16x2");
    }
};

struct Values {
    static __host__ __device__ void list(Forms& forms) {
        ORDERED(SET, 32, few_pairs_32, "u32.s32");
        ORDERED(SET, 32, few_pairs_32, "f32.u32");
        ORDERED(SET, 64, few_pairs_64, "s32.s64");
        FLOATING(SET, 32, few_pairs_f32, "u32.f32");
        ORDERED(SET, 32, few_pairs_f32, "ftz.f32.f32");
        ORDERED(SET, 64, few_pairs_f64, "u32.f64");
        ORDERED(SET_16, 16, few_pairs_f16, "f16.f16");
        FLOATING(SET, 32, pairs_f16x2, "f16x2.f16x2");
        ORDERED(SET, 32, pairs_f16x2, "u32.f16x2");
        SELECT(16, "b16");
        SELECT(32, "s32");
        SELECT(32, "f32");
        SELECT(64, "u64");
        SELECT(64, "f64");
        TERNARY(32, triples_32, "slct.b32.s32");
        TERNARY(32, choices_f32, "slct.u32.f32");
        TERNARY(32, choices_f32, "slct.ftz.u32.f32");
        FORM(64, 64, 64, 32, choices_f32, "slct.f64.f32 d, a, b, c");
        FORM(16, 16, 16, 32, triples_16_32, "slct.s16.s32 d, a, b, c");
    }
};

}  // namespace

void topic::compare() {
    print_forms<Integers>();
    print_forms<Floats>();
    print_forms<Values>();
}
