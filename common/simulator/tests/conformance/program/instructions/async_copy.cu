// cp.async in each of its forms, and the barriers in shared memory that can wait for it.
#include <cstdint>

#include "../show.hpp"
#include "../topics.hpp"

namespace {

constexpr int cell_bytes = 32;

struct Cell {
    unsigned char bytes[cell_bytes];
};

// Each form copies from `from` to `to`, and may use the number n and the predicate p, which is n != 0.
#define COPY_KERNEL(name, text)                                                            \
    __global__ void name(const Cell* in, Cell* out, int n) {                               \
        __shared__ __align__(16) Cell cell;                                                \
        for (unsigned char& byte : cell.bytes) byte = 0xee;                                \
        const auto to = static_cast<unsigned>(__cvta_generic_to_shared(&cell));            \
        asm volatile(                                                                      \
            "{ .reg .b32 to, n; .reg .b64 from, policy; .reg .pred p;\n"                   \
            "mov.b32 to, %0; mov.b64 from, %1; mov.b32 n, %2; setp.ne.s32 p, n, 0;\n" text \
            ";\ncp.async.commit_group; cp.async.wait_group 0; }" ::"r"(to),                \
            "l"(__cvta_generic_to_global(in)), "r"(n)                                      \
            : "memory");                                                                   \
        *out = cell;                                                                       \
    }

COPY_KERNEL(four, "cp.async.ca.shared.global [to + 4], [from + 8], 4")
COPY_KERNEL(eight, "cp.async.ca.shared.global [to + 8], [from], 8")
COPY_KERNEL(sixteen, "cp.async.ca.shared::cta.global [to], [from + 16], 16")
COPY_KERNEL(past_the_cache, "cp.async.cg.shared.global.L2::128B [to + 16], [from], 16")
COPY_KERNEL(with_a_policy,
            "createpolicy.fractional.L2::evict_last.b64 policy, 1.0;"
            "cp.async.cg.shared.global.L2::cache_hint [to], [from], 16, policy")
COPY_KERNEL(part_with_a_policy,
            "createpolicy.fractional.L2::evict_first.b64 policy;"
            "cp.async.cg.shared.global.L2::cache_hint [to], [from], 16, n, policy")
COPY_KERNEL(part_of_four, "cp.async.ca.shared.global [to], [from], 4, n")
COPY_KERNEL(part_of_eight, "cp.async.ca.shared.global [to], [from], 8, n")
COPY_KERNEL(part_of_sixteen, "cp.async.cg.shared.global [to], [from], 16, n")
COPY_KERNEL(five_of_sixteen, "cp.async.cg.shared.global [to], [from], 16, 5")
COPY_KERNEL(ignored_if, "cp.async.ca.shared.global [to], [from], 8, p")
COPY_KERNEL(skipped_unless, "@p cp.async.ca.shared.global [to], [from], 8")
COPY_KERNEL(never_committed, "cp.async.ca.shared.global [to], [from], 8; cp.async.wait_all")

// One thread takes a barrier for three through its phases, and notes what each step says.
__global__ void phases(const Cell* in, Cell* out, int) {
    __shared__ uint64_t barrier;
    __shared__ __align__(16) Cell cell;
    const auto at = static_cast<unsigned>(__cvta_generic_to_shared(&barrier));
    const auto to = static_cast<unsigned>(__cvta_generic_to_shared(&cell));
    uint64_t token = 0;
    unsigned answer = 0;
    int step = 0;
    *out = {};
#define DO(text)                                                                      \
    asm volatile("{ .reg .pred p; " text "; }"                                        \
                 : "+l"(token), "+r"(answer)                                          \
                 : "r"(at), "l"(&barrier), "r"(to), "l"(__cvta_generic_to_global(in)) \
                 : "memory")
#define NOTE(text) \
    DO(text);      \
    out->bytes[step++] = answer
#define TEST(text) NOTE(text "; selp.u32 %1, 1, 0, p")
    DO("mbarrier.init.shared.b64 [%2], 3");
    TEST("mbarrier.test_wait.parity.shared.b64 p, [%2], 0");
    TEST("mbarrier.test_wait.parity.shared.b64 p, [%2], 1");
    NOTE("mbarrier.arrive.noComplete.shared.b64 %0, [%2], 2; mbarrier.pending_count.b64 %1, %0");
    TEST("mbarrier.test_wait.shared.b64 p, [%2], %0");
    TEST("mbarrier.arrive.b64 %0, [%3]; mbarrier.test_wait.b64 p, [%3], %0");
    TEST("mbarrier.test_wait.parity.shared.b64 p, [%2], 0");
    TEST("mbarrier.test_wait.parity.shared.b64 p, [%2], 1");
    TEST("mbarrier.arrive_drop.shared.b64 %0, [%2]; mbarrier.test_wait.shared.b64 p, [%2], %0");
    TEST("mbarrier.arrive.shared.b64 _, [%2]; mbarrier.test_wait.shared.b64 p, [%2], %0");
    TEST("mbarrier.arrive.shared.b64 _, [%2]; mbarrier.test_wait.shared.b64 p, [%2], %0");
    NOTE("mbarrier.arrive.noComplete.shared.b64 %0, [%2], 1; mbarrier.pending_count.b64 %1, %0");
    DO("cp.async.ca.shared.global [%4], [%5], 16; cp.async.mbarrier.arrive.noinc.shared.b64 [%2]");
    for (answer = 0; answer == 0;) DO("mbarrier.test_wait.shared.b64 p, [%2], %0; selp.u32 %1, 1, 0, p");
    out->bytes[step++] = cell.bytes[15];
    DO("cp.async.ca.shared.global [%4], [%5 + 16], 16; cp.async.mbarrier.arrive.shared.b64 [%2]");
    TEST("mbarrier.arrive.shared.b64 %0, [%2]; mbarrier.test_wait.shared.b64 p, [%2], %0");
    DO("mbarrier.arrive.shared.b64 %0, [%2]");
    for (answer = 0; answer == 0;) DO("mbarrier.test_wait.shared.b64 p, [%2], %0; selp.u32 %1, 1, 0, p");
    out->bytes[step++] = cell.bytes[15];
    DO("mbarrier.inval.shared.b64 [%2]");
}

void show_cell(void (*kernel)(const Cell*, Cell*, int), const Cell* in, int n = 0) {
    Cell *out = nullptr, cell{};
    cudaMalloc(&out, sizeof cell);
    kernel<<<1, 1>>>(in, out, n);
    const cudaError_t error = cudaMemcpy(&cell, out, sizeof cell, cudaMemcpyDeviceToHost);
    cudaFree(out);
    error == cudaSuccess ? show_bytes(&cell, sizeof cell) : show_result(error);
}

#define SHOW_CELL(...) (show_key(#__VA_ARGS__), show_cell(__VA_ARGS__))

}  // namespace

void topic::async_copy() {
    char bytes[cell_bytes + 1];
    count_up(bytes, sizeof bytes);
    Cell* in = nullptr;
    cudaMalloc(&in, cell_bytes);
    cudaMemcpy(in, bytes + 1, cell_bytes, cudaMemcpyHostToDevice);

    section("whole");
    SHOW_CELL(four, in);
    SHOW_CELL(eight, in);
    SHOW_CELL(sixteen, in);
    SHOW_CELL(past_the_cache, in);
    SHOW_CELL(with_a_policy, in);
    SHOW_CELL(never_committed, in);
    section("filled with zeros");
    for (int n = 0; n <= 4; ++n) SHOW_CELL(part_of_four, in, n);
    for (int n = 0; n <= 8; ++n) SHOW_CELL(part_of_eight, in, n);
    for (int n = 0; n <= 16; ++n) SHOW_CELL(part_of_sixteen, in, n);
    SHOW_CELL(five_of_sixteen, in);
    SHOW_CELL(part_with_a_policy, in, 12);
    SHOW_CELL(ignored_if, in, 0);
    SHOW_CELL(ignored_if, in, 1);
    SHOW_CELL(skipped_unless, in, 0);
    SHOW_CELL(skipped_unless, in, 1);
    section("mbarrier");
    SHOW_CELL(phases, in);
    section("a source that is not read");
    SHOW_CELL(part_of_sixteen, nullptr, 0);
    SHOW_CELL(ignored_if, nullptr, 1);
    const auto* odd = reinterpret_cast<const Cell*>(in->bytes + 4);
    SHOW_CELL(part_of_sixteen, odd, 0);
    cudaFree(in);
}
