// The same product, kept fed: a ring of tiles is filled by asynchronous copies, a warp has 64 × 64 of C, and
// it loads the next step's fragments while it multiplies the present ones.
#include "async_tiles.hpp"
#include "cuda_check.hpp"
#include "exercises.hpp"

constexpr int tile_rows = 128;
constexpr int depth = 64;
constexpr int warp_tile = 64;
constexpr int squares = warp_tile / 16;

template <int tile_columns>
constexpr int threads = tile_rows / warp_tile*(tile_columns / warp_tile) * 32;

template <int tile_columns>
struct Stage {
    Tile<tile_rows, depth> a;
    Tile<tile_columns, depth> b;
};

// What one warp needs for 16 values of k.
struct Fragments {
    template <int tile_columns>
    __device__ void load(Stage<tile_columns>& stage, int step, int warp_top, int warp_left) {
        const int lane = threadIdx.x % 32;
#pragma unroll
        for (int i = 0; i < squares; ++i) {
            load_matrices(a[i], stage.a.at(warp_top + i * 16 + lane % 16, 2 * step + lane / 16));
            // B's quarters come in another order, so that the two registers of one product are neighbours.
            load_matrices(b[i],
                          stage.b.at(warp_left + i * 16 + lane / 16 * 8 + lane % 8, 2 * step + lane / 8 % 2));
        }
    }

    __device__ void multiply(float (&sums)[squares][2 * squares][4]) const {
#pragma unroll
        for (int y = 0; y < squares; ++y) {
#pragma unroll
            for (int x = 0; x < squares; ++x) {
                multiply_add(sums[y][2 * x], a[y], b[x][0], b[x][1]);
                multiply_add(sums[y][2 * x + 1], a[y], b[x][2], b[x][3]);
            }
        }
    }

    unsigned a[squares][4];
    unsigned b[squares][4];
};

template <int tile_columns, int stages>
__global__ void __launch_bounds__(threads<tile_columns>)
    product_kernel(const __half* a, const __half* b, __half* c, int m, int n, int k) {
    extern __shared__ int4 memory[];
    auto* const ring = reinterpret_cast<Stage<tile_columns>*>(memory);
    constexpr int warps_across = tile_columns / warp_tile;
    const int top = blockIdx.y * tile_rows;
    const int left = blockIdx.x * tile_columns;
    const int lane = threadIdx.x % 32;
    const int warp = threadIdx.x / 32;
    const int warp_top = warp / warps_across * warp_tile;
    const int warp_left = warp % warps_across * warp_tile;

    // Beyond the end of k, these copy zeros, so every wait can count on the same number of groups.
    const auto start_a = [&](int stage, int start) {
        ring[stage].a.template start_copy<threads<tile_columns>>(a + top * k + start, k, m - top, k - start);
    };
    const auto start_b = [&](int stage, int start) {
        ring[stage].b.template start_copy<threads<tile_columns>>(b + left * k + start, k, n - left,
                                                                 k - start);
        __pipeline_commit();
    };
    const auto wait_for_oldest = [] {
        __pipeline_wait_prior(stages - 2);
        __syncthreads();
    };

    for (int stage = 0; stage < stages - 1; ++stage) {
        start_a(stage, stage * depth);
        start_b(stage, stage * depth);
    }
    wait_for_oldest();

    constexpr int steps = depth / 16;
    float sums[squares][2 * squares][4] = {};
    Fragments fragments[2];
    int current = 0;
    int vacant = stages - 1;
    fragments[0].load(ring[0], 0, warp_top, warp_left);
    for (int start = 0; start < k; start += depth) {
#pragma unroll
        for (int step = 0; step < steps; ++step) {
            // The last step's fragments are in registers already, so its tiles can be given up.
            if (step == steps - 1) {
                wait_for_oldest();
                vacant = current;
                current = current + 1 == stages ? 0 : current + 1;
            }
            fragments[(step + 1) % 2].load(ring[current], (step + 1) % steps, warp_top, warp_left);
            fragments[step % 2].multiply(sums);
            // Spread among the products, the copies hold none of them up.
            if (step == 0) {
                start_a(vacant, start + (stages - 1) * depth);
            } else if (step == 1) {
                start_b(vacant, start + (stages - 1) * depth);
            }
        }
    }

    // The result goes through the ring's memory, so that each thread can store 16 bytes at a time.
    __pipeline_wait_prior(0);
    __syncthreads();
    auto& result = reinterpret_cast<Tile<warp_tile, warp_tile>*>(memory)[warp];
#pragma unroll
    for (int y = 0; y < 2 * squares; ++y) {
#pragma unroll
        for (int x = 0; x < 2 * squares; ++x) {
            const float* pair = &sums[y / 2][x][y % 2 * 2];
            reinterpret_cast<unsigned*>(result.at(y * 8 + lane / 4, x))[lane % 4] = pair_of(pair[0], pair[1]);
        }
    }
    __syncwarp();
    const int column = left + warp_left + lane % 8 * chunk;
#pragma unroll
    for (int y = 0; y < warp_tile; y += 4) {
        const int row = top + warp_top + y + lane / 8;
        if (row < m && column < n) {
            reinterpret_cast<int4&>(c[row * n + column]) = *result.at(y + lane / 8, lane % 8);
        }
    }
}

template <int tile_columns, int stages>
void launch(const __half* a, const __half* b, __half* c, int m, int n, int k) {
    constexpr int bytes = stages * sizeof(Stage<tile_columns>);
    const auto kernel = product_kernel<tile_columns, stages>;
    CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    const dim3 grid((n + tile_columns - 1) / tile_columns, (m + tile_rows - 1) / tile_rows);
    kernel<<<grid, threads<tile_columns>, bytes>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}

void mma_sync(const __half* a, const __half* b, __half* c, int m, int n, int k) {
    int device = 0;
    int room = 0;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
    if (static_cast<size_t>(room) >= 3 * sizeof(Stage<256>)) {
        launch<256, 3>(a, b, c, m, n, k);
    } else {
        launch<128, 2>(a, b, c, m, n, k);  // Fits in a T4's 64 KiB.
    }
}
