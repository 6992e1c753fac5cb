// Instructions through which the threads of a warp or a block work together. Result i is thread i's.
#include "../topics.hpp"
#include "forms.cuh"

#define WARP(text) STEPS(32, 32, 32, 32, lanes, text)
#define BLOCK(text) STEPS(32, 32, 32, 32, threads, text)

// Only the odd lanes run `text`. The low byte of a is the thread's number.
#define ODD_LANES(text) WARP("mov.b32 d, 0; and.b32 t, a, 1; setp.ne.u32 q, t, 0; @q " text)

// Each half of the warp names itself in t.
#define HALVES(text) WARP("and.b32 t, a, 16; shl.b32 t, 0xffff, t; " text)

// The result is the lane that was read, plus 0x100 if that lane was in range.
#define SHUFFLE(mode, lane, control) \
    WARP("shfl.sync." mode ".b32 d|p, a, " lane ", " control ", -1; " LANE_READ)
#define LANE_READ "and.b32 d, d, 255; @p add.u32 d, d, 256"

#define SHUFFLES(mode, control)   \
    SHUFFLE(mode, "1", control);  \
    SHUFFLE(mode, "6", control);  \
    SHUFFLE(mode, "16", control); \
    SHUFFLE(mode, "b", control)

// `segment` is 32 minus the width.
#define SHUFFLES_IN(segment)             \
    SHUFFLES("up", "0x" segment "00");   \
    SHUFFLES("down", "0x" segment "1f"); \
    SHUFFLES("bfly", "0x" segment "1f"); \
    SHUFFLES("idx", "0x" segment "1f")

#define VOTES(condition)                                                  \
    WARP(condition "; vote.sync.all.pred q, p, -1; selp.u32 d, 1, 0, q"); \
    WARP(condition "; vote.sync.any.pred q, p, -1; selp.u32 d, 1, 0, q"); \
    WARP(condition "; vote.sync.uni.pred q, p, -1; selp.u32 d, 1, 0, q"); \
    WARP(condition "; vote.sync.ballot.b32 d, p, -1");                    \
    WARP(condition "; vote.sync.ballot.b32 d, !p, -1");                   \
    BLOCK(condition "; bar.red.popc.u32 d, 0, p");                        \
    BLOCK(condition "; bar.red.and.pred q, 0, p; selp.u32 d, 1, 0, q");   \
    BLOCK(condition "; bar.red.or.pred q, 0, !p; selp.u32 d, 1, 0, q")

namespace {

struct Shuffles {
    static __host__ __device__ void list(Forms& forms) {
        SHUFFLES_IN("00");
        SHUFFLES_IN("10");
        SHUFFLES_IN("18");
        SHUFFLES_IN("1c");
        SHUFFLES_IN("1e");
        SHUFFLES_IN("1f");
        SHUFFLE("up", "0", "0");
        SHUFFLE("up", "33", "0");
        SHUFFLE("up", "2", "9");
        SHUFFLE("down", "32", "31");
        SHUFFLE("down", "2", "20");
        SHUFFLE("bfly", "-1", "31");
        SHUFFLE("idx", "-1", "31");
        SHUFFLE("idx", "37", "31");
        SHUFFLE("idx", "b", "15");
        WARP("shfl.sync.bfly.b32 a, a, 1, 31, -1; mov.b32 d, a");
        ODD_LANES("shfl.sync.idx.b32 d, a, b, 31, 0xaaaaaaaa");
        HALVES("shfl.sync.bfly.b32 d, a, 5, 31, t");
        EXPRESSION(unsigned, lanes, "", __shfl_down_sync(~0U, a * 0x100000001ULL, 3, 8));
        EXPRESSION(int, lanes, "", __shfl_xor_sync(~0U, a * 0.5, 9));
    }
};

struct Collectives {
    static __host__ __device__ void list(Forms& forms) {
        VOTES("setp.eq.u32 p, c, 1");
        VOTES("setp.lt.u32 p, c, 3");
        VOTES("setp.eq.u32 p, c, 3");
        ODD_LANES("vote.sync.ballot.b32 d, q, 0xaaaaaaaa");
        HALVES("setp.eq.u32 p, c, 1; vote.sync.ballot.b32 d, p, t");
        WARP("match.any.sync.b32 d, c, -1");
        WARP("and.b32 t, a, 1; mov.b64 x, {t, c}; match.any.sync.b64 d, x, -1");
        WARP("match.all.sync.b32 d|p, c, -1; @p xor.b32 d, d, 1");
        WARP("match.all.sync.b32 d|p, e, -1; @p xor.b32 d, d, 1");
        WARP("mov.b64 x, {e, c}; match.all.sync.b64 d, x, -1");
        ODD_LANES("match.any.sync.b32 d, c, 0xaaaaaaaa");
        ODD_LANES("match.all.sync.b32 d, t, 0xaaaaaaaa");
        WARP("redux.sync.add.u32 d, a, -1");
        WARP("redux.sync.add.s32 d, a, -1");
        WARP("redux.sync.min.u32 d, a, -1");
        WARP("redux.sync.min.s32 d, a, -1");
        WARP("redux.sync.max.u32 d, a, -1");
        WARP("redux.sync.max.s32 d, a, -1");
        WARP("redux.sync.and.b32 d, b, -1");
        WARP("redux.sync.or.b32 d, c, -1");
        WARP("redux.sync.xor.b32 d, a, -1");
        ODD_LANES("redux.sync.add.u32 d, a, 0xaaaaaaaa");
        HALVES("redux.sync.max.s32 d, a, t");
        BLOCK("setp.eq.u32 p, c, 1; barrier.red.popc.u32 d, 3, 96, p");
        BLOCK("setp.eq.u32 p, c, 1; bfe.u32 t, a, 5, 3; add.u32 t, t, 1; bar.red.popc.u32 d, t, 32, p");
        EXPRESSION(int, threads, "", __syncthreads_count(c));
    }
};

// A named register cannot be written in inline PTX without doubling its percent sign, which then shows in the
// form's name.
#define SPECIAL(name) BLOCK("mov.u32 d, %%" name)

struct Registers {
    static __host__ __device__ void list(Forms& forms) {
        WARP("bar.warp.sync -1; activemask.b32 d");
        ODD_LANES("activemask.b32 d");
        STEPS(32, 32, 32, 32, few_pairs_32, "activemask.b32 d");
        SPECIAL("laneid");
        SPECIAL("lanemask_eq");
        SPECIAL("lanemask_lt");
        SPECIAL("lanemask_le");
        SPECIAL("lanemask_gt");
        SPECIAL("lanemask_ge");
        SPECIAL("tid.x");
        SPECIAL("ntid.x");
        SPECIAL("ntid.z");
        SPECIAL("nctaid.y");
        SPECIAL("dynamic_smem_size");
        WARP("mov.u32 d, WARP_SZ");
    }
};

}  // namespace

void topic::warp() {
    print_forms<Shuffles>();
    print_forms<Collectives>();
    print_forms<Registers>();
}
