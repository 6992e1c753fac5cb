// The tensor cores' own instructions, each in a small function. All 32 lanes of a warp must call the first
// three together. The lesson shows which lane holds which element.
#pragma once

#include <cuda_fp16.h>

#include <cstring>

// An instruction wants an address in shared memory as a 32-bit number.
__device__ inline unsigned shared_address(const void* pointer) {
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// Loads four matrices of 8 × 8 halves from shared memory. Each lane gives the address of one row, which is a
// multiple of 16 bytes: lanes 0 to 7 those of matrix 0, lanes 8 to 15 those of matrix 1, and so on. In
// pairs[i], a lane gets two elements of matrix i: those in row lane / 4, from column lane % 4 * 2.
__device__ inline void load_matrices(unsigned (&pairs)[4], const void* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
                 : "r"(shared_address(row))
                 : "memory");
}

// The same, but each of the four matrices is transposed on its way.
__device__ inline void load_matrices_transposed(unsigned (&pairs)[4], const void* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
                 : "r"(shared_address(row))
                 : "memory");
}

// sums += A·Bᵀ, where A is 16 × 16, B is 8 × 16 and the sums are 16 × 8.
__device__ inline void multiply_add(float (&sums)[4], const unsigned (&a)[4], unsigned b_left,
                                    unsigned b_right) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b_left), "r"(b_right));
#else  // A Turing card, such as a T4, takes 8 columns at a time.
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};"
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%6, %7}, {%9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b_left), "r"(b_right));
#endif
}

// Rounds two neighbours to halves, and puts them in one register.
__device__ inline unsigned pair_of(float first, float second) {
    const __half2 halves = __floats2half2_rn(first, second);
    unsigned pair;
    memcpy(&pair, &halves, sizeof pair);
    return pair;
}
