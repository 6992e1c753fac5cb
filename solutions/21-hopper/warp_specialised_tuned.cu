// The same product with four more ideas. Two blocks form a cluster, and each loads half of their common tile
// of B for both. A batch of products is always under way. The result leaves through shared memory and the
// tensor memory accelerator. And the tiles are taken in an order that suits the L2 cache.
#include <cooperative_groups.h>

#include <algorithm>

#include "cuda_check.hpp"
#include "exercises.hpp"
#include "tma.hpp"
#include "warpgroup.hpp"

namespace cg = cooperative_groups;

constexpr int consumers = 2;
constexpr int threads = (1 + consumers) * warpgroup_size;
constexpr int cluster_blocks = 2;
constexpr int block_rows = consumers * 64;
constexpr int cluster_rows = cluster_blocks * block_rows;
constexpr int depth = 64;
constexpr int stages = 4;
constexpr int band = 8;  // Rows of tiles that are gone through together.

template <int tile_columns>
struct Ring {
    SwizzledTile<block_rows> a[stages];
    SwizzledTile<tile_columns> b[stages];
    SwizzledTile<64> outgoing[consumers][2];
    Barrier full[stages];
    Barrier empty[stages];  // Waits for the consumers of both blocks, since a load fills the stage in both.
};

struct Maps {
    CUtensorMap a, b, c;
};

// The clusters' tiles of C. Those that are worked on at one time form a square, and so share most of their
// inputs.
struct Tiles {
    __device__ Corner corner(int tile, int tile_columns) const {
        const int first_row = tile / (band * across) * band;
        const int height = min(band, down - first_row);
        const int in_band = tile % (band * across);
        const int rank = blockIdx.x % cluster_blocks;
        // Every other band goes from right to left, and so starts with the tiles of B that were used last.
        const int column = first_row / band % 2 == 0 ? in_band / height : across - 1 - in_band / height;
        return {(first_row + in_band % height) * cluster_rows + rank * block_rows, column * tile_columns};
    }

    template <typename Visit>
    __device__ void for_each_own(int tile_columns, Visit visit) const {
        for (int tile = blockIdx.x / cluster_blocks; tile < down * across;
             tile += gridDim.x / cluster_blocks) {
            visit(corner(tile, tile_columns));
        }
    }

    int down;
    int across;
};

template <int tile_columns>
__device__ void produce(Ring<tile_columns>& ring, const Maps& maps, Tiles tiles, int k) {
    const int own_part = blockIdx.x % cluster_blocks * (tile_columns / cluster_blocks);
    unsigned turn = 0;
    tiles.for_each_own(tile_columns, [&](Corner tile) {
        for (int start = 0; start < k; start += depth, ++turn) {
            const int stage = turn % stages;
            ring.empty[stage].wait(static_cast<int>(turn / stages) - 1);
            ring.full[stage].arrive_and_expect(sizeof ring.a[0] + sizeof ring.b[0]);
            load_tile(&ring.a[stage], maps.a, {tile.row, start}, ring.full[stage]);
            multicast_tile(ring.b[stage].at[own_part], maps.b, {tile.column + own_part, start},
                           ring.full[stage], (1 << cluster_blocks) - 1);
        }
    });
}

// The reverse of ldmatrix: stores four matrices of 8 × 8, for which each lane gives the address of one row.
__device__ void store_matrices(void* row, const float (&left)[4], const float (&right)[4]) {
    asm volatile(
        "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(shared_address(row)),
        "r"(pair_of(left[0], left[1])), "r"(pair_of(left[2], left[3])), "r"(pair_of(right[0], right[1])),
        "r"(pair_of(right[2], right[3]))
        : "memory");
}

// Each warp sends its own 16 rows, 64 columns at a time, so it waits for no other warp.
template <int pieces>
__device__ void send(const float (&sums)[pieces][4], SwizzledTile<64> (&outgoing)[2], const CUtensorMap& c,
                     Corner corner) {
    const int lane = threadIdx.x % 32;
    const int warp_top = threadIdx.x % warpgroup_size / 32 * 16;
#pragma unroll
    for (int part = 0; part < pieces / 8; ++part) {
        SwizzledTile<64>& tile = outgoing[part % 2];
        wait_for_stores<1>();
        __syncwarp();
#pragma unroll
        for (int piece = 0; piece < 8; piece += 2) {
            const int chunk = (piece + lane / 16) ^ (lane % 8);
            store_matrices(&tile.at[warp_top + lane % 16][8 * chunk], sums[8 * part + piece],
                           sums[8 * part + piece + 1]);
        }
        proxy_fence();
        __syncwarp();
        if (lane == 0) {
            store_tile(c, {corner.row + warp_top, corner.column + 64 * part}, tile.at[warp_top]);
        }
    }
}

template <int tile_columns>
__device__ void consume(Ring<tile_columns>& ring, int consumer, const Maps& maps, Tiles tiles, int k) {
    const auto release = [&](unsigned turn) {
        if (threadIdx.x % warpgroup_size < cluster_blocks) {
            ring.empty[turn % stages].arrive_in(threadIdx.x % warpgroup_size);
        }
    };
    Sums<tile_columns> sums = {};
    unsigned turn = 0;
    tiles.for_each_own(tile_columns, [&](Corner tile) {
        for (int start = 0; start < k; start += depth, ++turn) {
            const int stage = turn % stages;
            ring.full[stage].wait(turn / stages);
            begin_batch(sums);
#pragma unroll
            for (int column = 0; column < depth; column += 16) {
                start_product(sums, descriptor(&ring.a[stage].at[consumer * 64][column]),
                              descriptor(&ring.b[stage].at[0][column]), start + column > 0);
            }
            commit_batch();
            wait_for_batches<1>(sums);
            if (start > 0) {
                release(turn - 1);
            }
        }
        wait_for_batches<0>(sums);
        release(turn - 1);
        send(sums, ring.outgoing[consumer], maps.c, {tile.row + consumer * 64, tile.column});
    });
    wait_for_stores();
}

template <int tile_columns>
__global__ void __cluster_dims__(cluster_blocks) __launch_bounds__(threads, 1)
    product_kernel(const __grid_constant__ Maps maps, Tiles tiles, int k) {
    extern __shared__ __align__(1024) unsigned char shared[];
    auto& ring = *reinterpret_cast<Ring<tile_columns>*>(shared);
    if (threadIdx.x < stages) {
        ring.full[threadIdx.x].init(1);
        ring.empty[threadIdx.x].init(cluster_blocks * consumers);
    }
    cg::this_cluster().sync();

    // The shuffle tells the compiler that this is the same in all lanes, so descriptors cost no registers.
    const int warpgroup = __shfl_sync(0xffffffff, threadIdx.x / warpgroup_size, 0);
    if (warpgroup == 0) {
        give_up_registers<40>();
        if (threadIdx.x == 0) {
            produce(ring, maps, tiles, k);
        }
    } else {
        take_registers<232>();
        consume(ring, warpgroup - 1, maps, tiles, k);
    }
    cg::this_cluster().sync();  // The other block may still have to arrive at this one's barriers.
}

template <int tile_columns>
void launch(const __half* a, const __half* b, __half* c, int m, int n, int k, int most_clusters) {
    constexpr int bytes = sizeof(Ring<tile_columns>);
    constexpr auto swizzle = CU_TENSOR_MAP_SWIZZLE_128B;
    const auto kernel = product_kernel<tile_columns>;
    CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    const Maps maps{tensor_map(a, {m, k}, {block_rows, depth}, swizzle),
                    tensor_map(b, {n, k}, {tile_columns / cluster_blocks, depth}, swizzle),
                    tensor_map(c, {m, n}, {16, 64}, swizzle)};
    const Tiles tiles{(m + cluster_rows - 1) / cluster_rows, (n + tile_columns - 1) / tile_columns};
    // No more clusters than it takes to finish in the same number of rounds.
    const int rounds = (tiles.down * tiles.across + most_clusters - 1) / most_clusters;
    const int clusters = (tiles.down * tiles.across + rounds - 1) / rounds;
    kernel<<<clusters * cluster_blocks, threads, bytes>>>(maps, tiles, k);
    CUDA_CHECK(cudaGetLastError());
}

void warp_specialised(const __half* a, const __half* b, __half* c, int m, int n, int k) {
    int device = 0;
    int multiprocessors = 0;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    const int most_clusters = multiprocessors / cluster_blocks;
    // Wide tiles would leave half of the GPU idle in a small product.
    const bool is_small = ((m + cluster_rows - 1) / cluster_rows) * ((n + 127) / 128) <= most_clusters;
    (is_small ? launch<128> : launch<256>)(a, b, c, m, n, k, most_clusters);
}
