// Packing moves, and loads and stores of every size in every memory space.
#include "../topics.hpp"
#include "forms.cuh"

// The cell starts as the 16 bytes of a and b.
#define FILLED(space, prefix, D, text) \
    IN_MEMORY(space, D, 64, patterns, "st" prefix ".v2.b64 [m], {a, b}; " text)

#define SCALARS(space, prefix)                                                       \
    FILLED(space, prefix, 16, "ld" prefix ".u8 d, [m+1]");                           \
    FILLED(space, prefix, 32, "ld" prefix ".s8 d, [m+7]");                           \
    FILLED(space, prefix, 32, "ld" prefix ".u16 d, [m+2]");                          \
    FILLED(space, prefix, 64, "ld" prefix ".s16 d, [m+10]");                         \
    FILLED(space, prefix, 64, "ld" prefix ".s32 d, [m+4]");                          \
    FILLED(space, prefix, 64, "ld" prefix ".f64 d, [m+8]");                          \
    FILLED(space, prefix, 64, "st" prefix ".u8 [m+3], c; ld" prefix ".b64 d, [m]");  \
    FILLED(space, prefix, 64, "st" prefix ".u16 [m+6], c; ld" prefix ".b64 d, [m]"); \
    FILLED(space, prefix, 64, "st" prefix ".u32 [m+12], c; ld" prefix ".b64 d, [m+8]")

#define VECTORS(space, prefix)                                                                   \
    FILLED(space, prefix, 32, "ld" prefix ".v2.s8 {h, k}, [m+2]; mov.b32 d, {k, h}");            \
    FILLED(space, prefix, 32, "ld" prefix ".v4.u8 {_, h, _, k}, [m+4]; mov.b32 d, {k, h}");      \
    FILLED(space, prefix, 32, "ld" prefix ".v4.u16 {h, _, k, _}, [m+8]; mov.b32 d, {k, h}");     \
    FILLED(space, prefix, 64, "ld" prefix ".v2.f32 {t, u}, [m+8]; mov.b64 d, {u, t}");           \
    FILLED(space, prefix, 64, "ld" prefix ".v4.u32 {_, t, _, u}, [m]; mov.b64 d, {u, t}");       \
    FILLED(space, prefix, 64, "ld" prefix ".v2.u64 {x, y}, [m]; sub.u64 d, x, y");               \
    FILLED(space, prefix, 64,                                                                    \
           "mov.b16 h, 0x1a2; st" prefix ".v4.u8 [m+4], {h, 1, 2, h}; ld" prefix ".b64 d, [m]"); \
    FILLED(space, prefix, 64,                                                                    \
           "mov.b64 {t, u}, c; st" prefix ".v4.u32 [m], {t, t, u, t}; ld" prefix ".b64 d, [m+8]")

#define ROUND_TRIP(space, store, load) IN_MEMORY(space, 32, 32, patterns, store " [m], a; " load " d, [m]")

namespace {

__constant__ Cell constant_cell = {{0x8192a3b4c5d6e7f8, 0x0123456776543210}};
__device__ Cell read_only_cell = {{0xfedcba9889abcdef, 0x0f1e2d3c4b5a6978}};

struct Moves {
    static __host__ __device__ void list(Forms& forms) {
        FORM(32, 16, 16, 16, patterns, "mov.b32 d, {a, b}");
        FORM(64, 32, 32, 32, patterns, "mov.b64 d, {a, b}");
        FORM(64, 16, 16, 16, patterns, "mov.b64 d, {a, b, c, a}");
        FORM(32, 16, 16, 16, patterns, "mov.b32 d, {0, a}");
        FORM(16, 32, 32, 32, patterns, "mov.b32 {d, _}, a");
        FORM(16, 32, 32, 32, patterns, "mov.b32 {_, d}, a");
        FORM(32, 64, 64, 64, patterns, "mov.b64 {d, _}, a");
        FORM(32, 64, 64, 64, patterns, "mov.b64 {_, d}, a");
        FORM(16, 64, 64, 64, patterns, "mov.b64 {_, _, d, _}, a");
        STEPS(64, 64, 64, 64, patterns, "mov.b64 {t, u}, a; mov.b64 d, {u, t}");
        UNARY(32, values_f32, "mov.f32");
        UNARY(64, values_f64, "mov.f64");
    }
};

struct Spaces {
    static __host__ __device__ void list(Forms& forms) {
        SCALARS(global, ".global");
        SCALARS(shared, ".shared");
        SCALARS(local, ".local");
        SCALARS(generic_global, "");
        SCALARS(generic_shared, "");
        SCALARS(generic_local, "");
        VECTORS(global, ".global");
        VECTORS(shared, ".shared");
        VECTORS(local, ".local");
        VECTORS(generic_shared, "");
    }
};

#define IN_SPACE(space, test) \
    IN_MEMORY(space, 32, 32, patterns, "isspacep." test " p, m; selp.u32 d, 1, 0, p")

#define SPACE_OF(space)        \
    IN_SPACE(space, "global"); \
    IN_SPACE(space, "shared"); \
    IN_SPACE(space, "local");  \
    IN_SPACE(space, "const")

struct Qualifiers {
    static __host__ __device__ void list(Forms& forms) {
        ROUND_TRIP(global, "st.volatile.global.u32", "ld.volatile.global.u32");
        ROUND_TRIP(shared, "st.volatile.shared.u32", "ld.volatile.shared.u32");
        ROUND_TRIP(global, "st.relaxed.gpu.global.u32", "ld.relaxed.gpu.global.u32");
        ROUND_TRIP(generic_global, "st.release.sys.u32", "ld.acquire.sys.u32");
        ROUND_TRIP(shared, "st.release.cta.shared.u32", "ld.acquire.cta.shared.u32");
        ROUND_TRIP(global, "st.global.wb.u32", "ld.global.ca.u32");
        ROUND_TRIP(global, "st.global.cg.u32", "ld.global.cg.u32");
        ROUND_TRIP(global, "st.global.cs.u32", "ld.global.cs.u32");
        ROUND_TRIP(global, "st.global.wt.u32", "ld.global.cv.u32");
        ROUND_TRIP(global, "st.global.u32", "ld.global.L2::128B.u32");
        ROUND_TRIP(global, "st.global.u32", "membar.gl; fence.acq_rel.gpu; fence.sc.cta; ld.global.u32");
        ROUND_TRIP(global, "st.global.u32", "prefetch.global.L2 [m]; ld.global.u32");
        ROUND_TRIP(generic_shared, "st.u32", "cvta.to.shared.u64 m, m; ld.shared.u32");
        ROUND_TRIP(generic_local, "st.u32", "cvta.to.local.u64 m, m; ld.local.u32");
        ROUND_TRIP(generic_global, "st.u32", "cvta.to.global.u64 m, m; ld.global.u32");
        ROUND_TRIP(shared, "st.shared.u32", "cvta.shared.u64 m, m; ld.u32");
        ROUND_TRIP(local, "st.local.u32", "cvta.local.u64 m, m; ld.u32");
        IN_MEMORY(shared, 32, 32, patterns,
                  "cvt.u32.u64 t, m; st.shared.u32 [t+4], a; add.u32 t, t, 12; ld.shared.u32 d, [t+-8]");
        SPACE_OF(generic_global);
        SPACE_OF(generic_shared);
        SPACE_OF(generic_local);
        EXPRESSION(int, lanes, "", int{reinterpret_cast<const signed char*>(&constant_cell)[a & 15]});
        EXPRESSION(int, lanes, "", reinterpret_cast<const short4*>(&constant_cell)[a & 1]);
        EXPRESSION(int, lanes, "", int{__ldg(reinterpret_cast<const short*>(&read_only_cell) + (a & 7))});
        EXPRESSION(int, lanes, "", __ldg(reinterpret_cast<const int2*>(&read_only_cell) + (a & 1)));
    }
};

}  // namespace

void topic::load_store() {
    print_forms<Moves>();
    print_forms<Spaces>();
    print_forms<Qualifiers>();
}
