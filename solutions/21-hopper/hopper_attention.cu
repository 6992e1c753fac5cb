// Flash attention with a producer and two consumers. Each consumer has 64 queries. While one of them works
// out its exponentials, the other can have the tensor cores.
#include "cuda_check.hpp"
#include "exercises.hpp"
#include "online_rows.hpp"
#include "tma.hpp"
#include "warpgroup.hpp"

constexpr int consumers = 2;
constexpr int threads = (1 + consumers) * warpgroup_size;
constexpr int block_queries = consumers * 64;
constexpr int stages = 2;
static_assert(block_queries == tile_keys);

// A swizzled row has only 64 columns, so 128 rows of a head take two tiles.
using Rows = SwizzledTile<tile_keys>[2];

struct Ring {
    Rows q;
    Rows k[stages];
    Rows v[stages];
    Barrier has_queries;
    Barrier full[stages];
    Barrier empty[stages];
};

struct Maps {
    CUtensorMap q, k, v;
};

__device__ void load_rows(Rows& rows, const CUtensorMap& map, int top, Barrier& barrier) {
    const int head = blockIdx.y;
    load_tile(&rows[0], map, {top, 0, head}, barrier);
    load_tile(&rows[1], map, {top, 64, head}, barrier);
}

__device__ void produce(Ring& ring, const Maps& maps, int first_query, int turns) {
    ring.has_queries.arrive_and_expect(sizeof(Rows));
    load_rows(ring.q, maps.q, first_query, ring.has_queries);
    for (int turn = 0; turn < turns; ++turn) {
        const int stage = turn % stages;
        ring.empty[stage].wait(turn / stages - 1);
        ring.full[stage].arrive_and_expect(2 * sizeof(Rows));
        load_rows(ring.k[stage], maps.k, turn * tile_keys, ring.full[stage]);
        load_rows(ring.v[stage], maps.v, turn * tile_keys, ring.full[stage]);
    }
}

// scores = q·kᵀ
__device__ void multiply_keys(Sums<tile_keys>& scores, const Rows& q, int own_top, const Rows& k) {
    begin_batch(scores);
#pragma unroll
    for (int d = 0; d < head_size; d += 16) {
        start_product(scores, descriptor(&q[d / 64].at[own_top][d % 64]),
                      descriptor(&k[d / 64].at[0][d % 64]), d > 0);
    }
    commit_batch();
    wait_for_batches<0>(scores);
}

// weighted += weights·v
__device__ void multiply_values(Sums<head_size>& weighted, const Weights& weights, const Rows& v) {
    begin_batch(weighted);
#pragma unroll
    for (int key = 0; key < tile_keys; key += 16) {
        start_product(weighted, weights[key / 16], descriptor(&v[0].at[key][0], sizeof v[0]));
    }
    commit_batch();
    wait_for_batches<0>(weighted);
}

__device__ void consume(Ring& ring, int own_top, OnlineRows rows, Sums<head_size>& weighted, int turns) {
    Sums<tile_keys> scores = {};
    Weights weights;
    ring.has_queries.wait(0);
    for (int turn = 0; turn < turns; ++turn) {
        const int stage = turn % stages;
        ring.full[stage].wait(turn / stages);
        multiply_keys(scores, ring.q, own_top, ring.k[stage]);
        rows.take(scores, turn * tile_keys);
        rows.rescale(weighted);
        round_to_halves(weights, scores);
        multiply_values(weighted, weights, ring.v[stage]);
        if (threadIdx.x % warpgroup_size == 0) {
            ring.empty[stage].arrive();
        }
    }
    rows.divide_by_sums(weighted);
}

__global__ void __launch_bounds__(threads, 1)
    attention_kernel(const __grid_constant__ Maps maps, __half* out, int length, bool causal) {
    extern __shared__ Ring shared[];
    Ring& ring = shared[0];
    if (threadIdx.x == 0) {
        ring.has_queries.init(1);
        for (int stage = 0; stage < stages; ++stage) {
            ring.full[stage].init(1);
            ring.empty[stage].init(consumers);
        }
    }
    __syncthreads();

    // With the mask, the last queries have the most work, so they start first.
    const int query_tile = gridDim.x - 1 - blockIdx.x;
    const int first_query = query_tile * block_queries;
    const int turns = causal ? query_tile + 1 : gridDim.x;
    const int warpgroup = threadIdx.x / warpgroup_size;
    if (warpgroup == 0) {
        give_up_registers<40>();
        if (threadIdx.x == 0) {
            produce(ring, maps, first_query, turns);
        }
    } else {
        take_registers<232>();
        const int own_top = (warpgroup - 1) * 64;
        Sums<head_size> weighted = {};
        consume(ring, own_top, OnlineRows(first_query + own_top, length, causal), weighted, turns);
        __half* const head = out + static_cast<size_t>(blockIdx.y) * length * head_size;
        store_sums(weighted, head, length, head_size, first_query + own_top, 0);
    }
}

void hopper_attention(const __half* q, const __half* k, const __half* v, __half* out, int heads, int length,
                      bool causal) {
    CUDA_CHECK(
        cudaFuncSetAttribute(attention_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Ring)));
    const auto map_of = [&](const __half* array) {
        return tensor_map(array, {length, head_size, heads}, {tile_keys, 64}, CU_TENSOR_MAP_SWIZZLE_128B);
    };
    const dim3 grid((length + block_queries - 1) / block_queries, heads);
    attention_kernel<<<grid, threads, sizeof(Ring)>>>({map_of(q), map_of(k), map_of(v)}, out, length, causal);
    CUDA_CHECK(cudaGetLastError());
}
