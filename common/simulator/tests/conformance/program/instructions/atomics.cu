// Atomic operations: each on a cell that holds a, and then from many threads on one cell.
#include "../show.hpp"
#include "../topics.hpp"
#include "forms.cuh"

#define UPDATE(space, prefix, width, set, text) \
    IN_MEMORY(space, width, width, set,         \
              "st" prefix ".b" #width " [m], a; " text "; ld" prefix ".b" #width " d, [m]")

#define ATOM(space, prefix, width, set, operation) \
    UPDATE(space, prefix, width, set, "atom" prefix "." operation " d, [m], b")

#define RED(space, prefix, width, set, operation) \
    UPDATE(space, prefix, width, set, "red" prefix "." operation " [m], b")

#define OLD_VALUE(space, prefix, width, text) \
    IN_MEMORY(space, width, width, patterns, "st" prefix ".b" #width " [m], a; atom" prefix "." text)

#define IN_WIDTH(EACH, space, prefix, width)                       \
    EACH(space, prefix, width, few_pairs_##width, "add.u" #width); \
    EACH(space, prefix, width, few_pairs_##width, "min.u" #width); \
    EACH(space, prefix, width, few_pairs_##width, "min.s" #width); \
    EACH(space, prefix, width, few_pairs_##width, "max.u" #width); \
    EACH(space, prefix, width, few_pairs_##width, "max.s" #width); \
    EACH(space, prefix, width, patterns, "and.b" #width);          \
    EACH(space, prefix, width, patterns, "or.b" #width);           \
    EACH(space, prefix, width, patterns, "xor.b" #width);          \
    EACH(space, prefix, width, few_pairs_f##width, "add.f" #width)

#define OPERATIONS(EACH, space, prefix)                      \
    IN_WIDTH(EACH, space, prefix, 32);                       \
    IN_WIDTH(EACH, space, prefix, 64);                       \
    EACH(space, prefix, 32, few_pairs_32, "add.s32");        \
    EACH(space, prefix, 32, few_pairs_32, "inc.u32");        \
    EACH(space, prefix, 32, few_pairs_32, "dec.u32");        \
    EACH(space, prefix, 16, few_pairs_f16, "add.noftz.f16"); \
    EACH(space, prefix, 32, pairs_f16x2, "add.noftz.f16x2")

#define IN_SPACE(space, prefix)                                                 \
    OPERATIONS(ATOM, space, prefix);                                            \
    OPERATIONS(RED, space, prefix);                                             \
    ATOM(space, prefix, 32, patterns, "exch.b32");                              \
    ATOM(space, prefix, 64, patterns, "exch.b64");                              \
    UPDATE(space, prefix, 16, swaps_16, "atom" prefix ".cas.b16 d, [m], b, c"); \
    UPDATE(space, prefix, 32, swaps_32, "atom" prefix ".cas.b32 d, [m], b, c"); \
    UPDATE(space, prefix, 64, swaps_64, "atom" prefix ".cas.b64 d, [m], b, c"); \
    OLD_VALUE(space, prefix, 32, "add.u32 d, [m], b");                          \
    OLD_VALUE(space, prefix, 32, "add.f32 d, [m], b");                          \
    OLD_VALUE(space, prefix, 16, "add.noftz.f16 d, [m], b");                    \
    OLD_VALUE(space, prefix, 64, "max.s64 d, [m], b");                          \
    OLD_VALUE(space, prefix, 64, "exch.b64 d, [m], b");                         \
    OLD_VALUE(space, prefix, 32, "cas.b32 d, [m], a, c");                       \
    OLD_VALUE(space, prefix, 32, "cas.b32 d, [m], b, c")

namespace {

struct Global {
    static __host__ __device__ void list(Forms& forms) { IN_SPACE(global, ".global"); }
};

struct Shared {
    static __host__ __device__ void list(Forms& forms) { IN_SPACE(shared, ".shared"); }
};

struct Qualified {
    static __host__ __device__ void list(Forms& forms) {
        ATOM(generic_global, "", 32, few_pairs_f32, "add.f32");
        ATOM(generic_shared, "", 32, few_pairs_f32, "add.f32");
        ATOM(generic_global, "", 32, patterns, "cta.add.u32");
        ATOM(generic_global, "", 32, patterns, "sys.add.u32");
        ATOM(generic_global, "", 32, patterns, "add.relaxed.gpu.s32");
        ATOM(generic_shared, "", 32, patterns, "acq_rel.cta.or.b32");
        ATOM(generic_global, "", 64, patterns, "exch.acquire.sys.b64");
        RED(generic_global, "", 32, patterns, "release.gpu.add.u32");
    }
};

struct Totals {
    unsigned long long wide;
    double exact_double;
    float exact_float;
    int count, tickets, least, most, swapped;
    unsigned up, down, parity;
};

// Every total is the same in whatever order the threads arrive.
__device__ void contribute(Totals* totals, int i) {
    const int value = i * 7919 % 1001 - 500;
    atomicAdd(&totals->wide, 0x1ffffffffULL * i);
    atomicAdd(&totals->exact_double, value * 0.125);
    atomicAdd(&totals->exact_float, value * 0.5F);
    atomicAdd(&totals->tickets, atomicAdd(&totals->count, 1));
    atomicMin(&totals->least, value);
    atomicMax(&totals->most, value);
    atomicInc(&totals->up, 36U);
    atomicDec(&totals->down, 36U);
    atomicXor(&totals->parity, i * 2654435761U);
    for (int expected = 0, seen; (seen = atomicCAS(&totals->swapped, expected, expected + i)) != expected;) {
        expected = seen;
    }
}

__global__ void contend_in_global(Totals* totals) {
    contribute(totals, blockIdx.x * blockDim.x + threadIdx.x);
}

__global__ void contend_in_shared(Totals* result) {
    __shared__ Totals totals;
    if (threadIdx.x == 0) totals = *result;
    __syncthreads();
    contribute(&totals, threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0) *result = totals;
}

void contend(const char* name, void (*kernel)(Totals*), int blocks, int threads) {
    section(name);
    Totals* device = nullptr;
    Totals totals{};
    SHOW(cudaMalloc(&device, sizeof totals));
    SHOW(cudaMemset(device, 0, sizeof totals));
    kernel<<<blocks, threads>>>(device);
    SHOW(cudaMemcpy(&totals, device, sizeof totals, cudaMemcpyDeviceToHost));
    SHOW(totals.wide);
    SHOW(static_cast<int>(totals.exact_double * 8));
    SHOW(static_cast<int>(totals.exact_float * 2));
    SHOW(totals.count);
    SHOW(totals.tickets);
    SHOW(totals.least);
    SHOW(totals.most);
    SHOW(totals.swapped);
    SHOW(totals.up);
    SHOW(totals.down);
    SHOW(totals.parity);
    SHOW(cudaFree(device));
}

}  // namespace

void topic::atomics() {
    print_forms<Global>();
    print_forms<Shared>();
    print_forms<Qualified>();
    contend("contended in global memory", contend_in_global, 3, 50);
    contend("contended in shared memory", contend_in_shared, 1, 100);
}
