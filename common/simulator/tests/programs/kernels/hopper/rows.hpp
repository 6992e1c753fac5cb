// Bulk copies of a row of 32 ints, and two rows to copy.
#pragma once

#include <cuda/ptx>
#include <numeric>

namespace ptx = cuda::ptx;

constexpr int row = 32;
constexpr unsigned row_bytes = row * sizeof(int);

inline __device__ void expect_row(uint64_t* barrier) {
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, barrier, +row_bytes);
}

inline __device__ void start_load(int* tile, const int* from, uint64_t* barrier) {
    expect_row(barrier);
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile, from, +row_bytes, barrier);
}

inline __device__ void wait_for(uint64_t* barrier, int parity) {
    while (!ptx::mbarrier_try_wait_parity(barrier, parity)) {
    }
}

inline __device__ void start_store(int* to, const int* tile) {
    ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, to, tile, +row_bytes);
    ptx::cp_async_bulk_commit_group();
}

// They count up from 0.
struct Rows {
    Rows() {
        cudaMallocManaged(&at, 2 * row_bytes);
        std::iota(at, at + 2 * row, 0);
    }
    ~Rows() { cudaFree(at); }

    int operator[](int index) const {
        cudaDeviceSynchronize();
        return at[index];
    }

    int* at = nullptr;
};
