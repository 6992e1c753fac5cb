// Logic, shifts and bit fields.
#include "../topics.hpp"
#include "forms.cuh"

#define LOGIC(width)                                                       \
    BINARY(width, patterns, "and.b" #width);                               \
    BINARY(width, patterns, "or.b" #width);                                \
    BINARY(width, patterns, "xor.b" #width);                               \
    UNARY(width, values_##width, "not.b" #width);                          \
    UNARY(width, values_##width, "cnot.b" #width);                         \
    FORM(width, width, 32, 32, shifts_##width, "shl.b" #width " d, a, b"); \
    FORM(width, width, 32, 32, shifts_##width, "shr.b" #width " d, a, b"); \
    FORM(width, width, 32, 32, shifts_##width, "shr.u" #width " d, a, b"); \
    FORM(width, width, 32, 32, shifts_##width, "shr.s" #width " d, a, b")

#define FIELDS(width)                                                           \
    FORM(32, width, 32, 32, values_##width, "popc.b" #width " d, a");           \
    FORM(32, width, 32, 32, values_##width, "clz.b" #width " d, a");            \
    FORM(32, width, 32, 32, values_##width, "bfind.u" #width " d, a");          \
    FORM(32, width, 32, 32, values_##width, "bfind.s" #width " d, a");          \
    FORM(32, width, 32, 32, values_##width, "bfind.shiftamt.u" #width " d, a"); \
    FORM(32, width, 32, 32, values_##width, "bfind.shiftamt.s" #width " d, a"); \
    UNARY(width, values_##width, "brev.b" #width);                              \
    FORM(width, width, 32, 32, extracts_##width, "bfe.u" #width " d, a, b, c"); \
    FORM(width, width, 32, 32, extracts_##width, "bfe.s" #width " d, a, b, c"); \
    STEPS(width, width, width, 32, inserts_##width, "bfi.b" #width " d, a, b, c, e")

#define CLAMP_OR_WRAP(mode)                           \
    TERNARY(32, funnel_shifts, "shf.l." mode ".b32"); \
    TERNARY(32, funnel_shifts, "shf.r." mode ".b32"); \
    BINARY(32, spans, "bmsk." mode ".b32");           \
    BINARY(32, shifts_32, "szext." mode ".u32");      \
    BINARY(32, shifts_32, "szext." mode ".s32")

#define DOT_PRODUCTS(types)                    \
    TERNARY(32, triples_32, "dp4a." types);    \
    TERNARY(32, triples_32, "dp2a.lo." types); \
    TERNARY(32, triples_32, "dp2a.hi." types)

#define LOOKUP(table) FORM(32, 32, 32, 32, patterns, "lop3.b32 d, a, b, c, " #table)

#define PREDICATES(text)                \
    STEPS(32, 32, 32, 32, few_pairs_32, \
          "setp.lt.s32 p, a, 1; setp.lt.s32 q, b, 1; " text "; selp.u32 d, 1, 0, p")

namespace {

struct Logic {
    static __host__ __device__ void list(Forms& forms) {
        LOGIC(16);
        LOGIC(32);
        LOGIC(64);
        LOOKUP(0);
        LOOKUP(0x1a);
        LOOKUP(0x80);
        LOOKUP(0x96);
        LOOKUP(0xca);
        LOOKUP(0xe8);
        LOOKUP(255);
        PREDICATES("and.pred p, p, q");
        PREDICATES("or.pred p, p, q");
        PREDICATES("xor.pred p, p, q");
        PREDICATES("not.pred p, q");
        PREDICATES("mov.pred p, q");
        PREDICATES("@q mov.pred p, -1");
        PREDICATES("@!q mov.pred p, 0");
    }
};

struct Fields {
    static __host__ __device__ void list(Forms& forms) {
        FIELDS(32);
        FIELDS(64);
        CLAMP_OR_WRAP("clamp");
        CLAMP_OR_WRAP("wrap");
        TERNARY(32, searches, "fns.b32");
        TERNARY(32, selectors, "prmt.b32");
        TERNARY(32, selectors, "prmt.b32.f4e");
        TERNARY(32, selectors, "prmt.b32.b4e");
        TERNARY(32, selectors, "prmt.b32.rc8");
        TERNARY(32, selectors, "prmt.b32.ecl");
        TERNARY(32, selectors, "prmt.b32.ecr");
        TERNARY(32, selectors, "prmt.b32.rc16");
        DOT_PRODUCTS("u32.u32");
        DOT_PRODUCTS("u32.s32");
        DOT_PRODUCTS("s32.u32");
        DOT_PRODUCTS("s32.s32");
    }
};

}  // namespace

void topic::bits() {
    print_forms<Logic>();
    print_forms<Fields>();
}
