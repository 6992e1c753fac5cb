// The same attention, with the tensor cores kept busy on purpose. A consumer starts the next tile's scores
// together with the last tile's values, and works out exponentials while the values are multiplied. The two
// consumers take turns at starting their products. And a block stays, so that one tile of queries is loaded
// while the one before it is finished.
#include <algorithm>

#include "cuda_check.hpp"
#include "exercises.hpp"
#include "online_rows.hpp"
#include "tma.hpp"
#include "warpgroup.hpp"

constexpr int consumers = 2;
constexpr int threads = (1 + consumers) * warpgroup_size;
constexpr int block_queries = consumers * 64;
static_assert(block_queries == tile_keys);

using Rows = SwizzledTile<tile_keys>[2];

// Two stages for 128 rows of a head. Each side counts its own turns.
struct Ring {
    static constexpr int stages = 2;

    __device__ void init() {
        for (int stage = 0; stage < stages; ++stage) {
            full[stage].init(1);
            empty[stage].init(consumers);
        }
    }

    __device__ void fill(unsigned turn, const CUtensorMap& map, int top, int head) {
        const int stage = turn % stages;
        empty[stage].wait(static_cast<int>(turn / stages) - 1);
        full[stage].arrive_and_expect(sizeof(Rows));
        load_tile(&rows[stage][0], map, {top, 0, head}, full[stage]);
        load_tile(&rows[stage][1], map, {top, 64, head}, full[stage]);
    }

    __device__ const Rows& wait(unsigned turn) {
        full[turn % stages].wait(turn / stages);
        return rows[turn % stages];
    }

    __device__ void release(unsigned turn) {
        if (threadIdx.x % warpgroup_size == 0) {
            empty[turn % stages].arrive();
        }
    }

    Rows rows[stages];
    Barrier full[stages];
    Barrier empty[stages];
};

struct Rings {
    Ring q, k, v;
};

struct Maps {
    CUtensorMap q, k, v;
};

// A job is one tile of one head's queries.
struct Jobs {
    // Calls visit(head, first query, number of tiles of keys) for each of this block's.
    template <typename Visit>
    __device__ void for_each_own(Visit visit) const {
        for (int job = blockIdx.x; job < heads * per_head; job += gridDim.x) {
            const int query_tile = per_head - 1 - job % per_head;
            visit(job / per_head, query_tile * block_queries, causal ? query_tile + 1 : per_head);
        }
    }

    int heads;
    int per_head;
    int length;
    bool causal;
};

__device__ void produce(Rings& rings, const Maps& maps, Jobs jobs) {
    unsigned job = 0;
    unsigned turn = 0;
    jobs.for_each_own([&](int head, int first_query, int key_tiles) {
        rings.q.fill(job++, maps.q, first_query, head);
        for (int tile = 0; tile < key_tiles; ++tile, ++turn) {
            rings.k.fill(turn, maps.k, tile * tile_keys, head);
            rings.v.fill(turn, maps.v, tile * tile_keys, head);
        }
    });
}

__device__ void start_keys(Sums<tile_keys>& scores, const Rows& q, int own_top, const Rows& k) {
    begin_batch(scores);
#pragma unroll
    for (int d = 0; d < head_size; d += 16) {
        start_product(scores, descriptor(&q[d / 64].at[own_top][d % 64]),
                      descriptor(&k[d / 64].at[0][d % 64]), d > 0);
    }
    commit_batch();
}

__device__ void start_values(Sums<head_size>& weighted, const Weights& weights, const Rows& v) {
    begin_batch(weighted);
#pragma unroll
    for (int key = 0; key < tile_keys; key += 16) {
        start_product(weighted, weights[key / 16], descriptor(&v[0].at[key][0], sizeof v[0]));
    }
    commit_batch();
}

// Each consumer has a numbered barrier, at which it waits and the other only arrives. __syncthreads() is
// number 0.
__device__ void wait_for_turn(int consumer) {
    asm volatile("bar.sync %0, %1;" ::"r"(1 + consumer), "n"(consumers * warpgroup_size) : "memory");
}

__device__ void pass_turn(int consumer) {
    asm volatile("bar.arrive %0, %1;" ::"r"(2 - consumer), "n"(consumers * warpgroup_size) : "memory");
}

__device__ void consume(Rings& rings, int consumer, __half* out, Jobs jobs) {
    const int own_top = consumer * 64;
    if (consumer == 1) {
        pass_turn(consumer);
    }
    Sums<tile_keys> scores = {};
    unsigned job = 0;
    unsigned turn = 0;
    jobs.for_each_own([&](int head, int first_query, int key_tiles) {
        OnlineRows rows(first_query + own_top, jobs.length, jobs.causal);
        Sums<head_size> weighted = {};
        Weights weights;
        const Rows& q = rings.q.wait(job);

        start_keys(scores, q, own_top, rings.k.wait(turn));
        wait_for_batches<0>(scores);
        rings.k.release(turn);
        rows.take(scores, 0);
        round_to_halves(weights, scores);
        const Rows* v = &rings.v.wait(turn);

        for (int tile = 1; tile < key_tiles; ++tile, ++turn) {
            const Rows& k = rings.k.wait(turn + 1);
            wait_for_turn(consumer);
            start_keys(scores, q, own_top, k);
            start_values(weighted, weights, *v);
            pass_turn(consumer);

            wait_for_batches<1>(scores);
            rings.k.release(turn + 1);
            rows.take(scores, tile * tile_keys);
            pin(scores);
            // This wait is a loop, which also keeps the assembler from moving the next one before the
            // exponentials.
            v = &rings.v.wait(turn + 1);

            wait_for_batches<0>(weighted);
            rings.v.release(turn);
            rows.rescale(weighted);
            round_to_halves(weights, scores);
        }
        rings.q.release(job++);

        start_values(weighted, weights, *v);
        wait_for_batches<0>(weighted);
        rings.v.release(turn++);
        rows.divide_by_sums(weighted);
        store_sums(weighted, out + static_cast<size_t>(head) * jobs.length * head_size, jobs.length,
                   head_size, first_query + own_top, 0);
    });
    if (consumer == 0) {
        wait_for_turn(consumer);  // So that no barrier is left with an arrival.
    }
}

__global__ void __launch_bounds__(threads, 1)
    attention_kernel(const __grid_constant__ Maps maps, __half* out, Jobs jobs) {
    extern __shared__ Rings shared[];
    Rings& rings = shared[0];
    if (threadIdx.x == 0) {
        rings.q.init();
        rings.k.init();
        rings.v.init();
    }
    __syncthreads();

    // The shuffle tells the compiler that this is the same in all lanes, so descriptors cost no registers.
    const int warpgroup = __shfl_sync(0xffffffff, threadIdx.x / warpgroup_size, 0);
    if (warpgroup == 0) {
        give_up_registers<24>();
        if (threadIdx.x == 0) {
            produce(rings, maps, jobs);
        }
    } else {
        take_registers<240>();
        consume(rings, warpgroup - 1, out, jobs);
    }
}

void hopper_attention(const __half* q, const __half* k, const __half* v, __half* out, int heads, int length,
                      bool causal) {
    int device = 0;
    int multiprocessors = 0;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    CUDA_CHECK(
        cudaFuncSetAttribute(attention_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Rings)));
    const auto map_of = [&](const __half* array) {
        return tensor_map(array, {length, head_size, heads}, {tile_keys, 64}, CU_TENSOR_MAP_SWIZZLE_128B);
    };
    const Jobs jobs{heads, (length + block_queries - 1) / block_queries, length, causal};
    const int blocks = std::min(heads * jobs.per_head, multiprocessors);
    attention_kernel<<<blocks, threads, sizeof(Rings)>>>({map_of(q), map_of(k), map_of(v)}, out, jobs);
    CUDA_CHECK(cudaGetLastError());
}
