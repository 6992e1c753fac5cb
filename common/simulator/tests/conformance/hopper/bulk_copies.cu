// Tensor maps and bulk copies: every swizzle, the array's edges, and what the driver refuses.
#include <array>

#include "hopper.cuh"

namespace {

using Word = std::uint16_t;
constexpr int array_words = 1 << 14;
constexpr int tile_words = 2048;

struct Shape {
    CUtensorMapDataType type = CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
    unsigned axes = 2;
    std::array<cuuint64_t, 5> sizes{75, 20, 3, 2, 2};
    std::array<cuuint64_t, 4> strides{160, 3200, 9600, 16000};
    std::array<cuuint32_t, 5> box{16, 12, 1, 1, 1};
    std::array<cuuint32_t, 5> steps{1, 1, 1, 1, 1};
    int swizzle = 0;
    int fill = 0;
    int array_offset = 0;

    CUresult encode(CUtensorMap& map, Word* array) const {
        return cuTensorMapEncodeTiled(&map, type, axes, array + array_offset, sizes.data(), strides.data(),
                                      box.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE,
                                      CUtensorMapSwizzle(swizzle), CU_TENSOR_MAP_L2_PROMOTION_NONE,
                                      CUtensorMapFloatOOBfill(fill));
    }
};

struct Copy {
    int at[5] = {};
    unsigned bytes = 0;
    int tile_offset = 0;  // In bytes.
};

// Gives up after some milliseconds.
__device__ bool ends(unsigned barrier) {
    unsigned has_ended = 0;
    for (int tries = 0; tries < 2000 && has_ended == 0; ++tries) {
        __nanosleep(1000);
        asm volatile(
            "{ .reg .pred p; mbarrier.test_wait.parity.shared::cta.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
            : "=r"(has_ended)
            : "r"(barrier)
            : "memory");
    }
    return has_ended != 0;
}

#define LOAD(axes, list)                                                                       \
    asm volatile("cp.async.bulk.tensor." #axes                                                 \
                 "d.shared::cluster.global.tile.mbarrier::complete_tx::bytes [%0], [%1, " list \
                 "], [%2];" ::"r"(to),                                                         \
                 "l"(&map), "r"(counter), "r"(copy.at[0]), "r"(copy.at[1]), "r"(copy.at[2]),   \
                 "r"(copy.at[3]), "r"(copy.at[4])                                              \
                 : "memory")

__global__ void load(const __grid_constant__ CUtensorMap map, int axes, Copy copy, Word* seen) {
    __shared__ alignas(1024) Word tile[tile_words];
    __shared__ std::uint64_t barrier;
    for (Word& word : tile) word = 0xEEEE;
    const unsigned to = shared_address(tile) + copy.tile_offset;
    const unsigned counter = shared_address(&barrier);
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1; fence.proxy.async;" ::"r"(counter) : "memory");
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(counter), "r"(copy.bytes)
                 : "memory");
    if (axes == 1) LOAD(1, "{%3}");
    if (axes == 2) LOAD(2, "{%3, %4}");
    if (axes == 3) LOAD(3, "{%3, %4, %5}");
    if (axes == 4) LOAD(4, "{%3, %4, %5, %6}");
    if (axes == 5) LOAD(5, "{%3, %4, %5, %6, %7}");
    seen[tile_words] = ends(counter);
    for (int i = 0; i < tile_words; ++i) seen[i] = tile[i];
}

__global__ void store(const __grid_constant__ CUtensorMap map, Copy copy) {
    __shared__ alignas(1024) Word tile[tile_words];
    for (int i = 0; i < tile_words; ++i) tile[i] = i + 1;
    asm volatile(
        "fence.proxy.async.shared::cta; cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, "
        "%2}], [%3];"
        "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(&map),
        "r"(copy.at[0]), "r"(copy.at[1]), "r"(shared_address(tile) + copy.tile_offset)
        : "memory");
}

// With no tensor map, and with the bytes expected only afterwards.
__global__ void there_and_back(const Word* from, Word* to) {
    __shared__ alignas(16) Word piece[64];
    __shared__ std::uint64_t barrier;
    const unsigned counter = shared_address(&barrier);
    asm volatile(
        "mbarrier.init.shared::cta.b64 [%0], 1; fence.proxy.async;"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1 + 16], [%2 + 32], 48, [%0];"
        "mbarrier.expect_tx.shared::cta.b64 [%0], 48; mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(
            counter),
        "r"(shared_address(piece)), "l"(from)
        : "memory");
    to[0] = ends(counter);
    asm volatile(
        "cp.async.bulk.global.shared::cta.bulk_group [%0 + 16], [%1 + 32], 32; cp.async.bulk.commit_group;"
        "cp.async.bulk.wait_group.read 0;" ::"l"(to),
        "r"(shared_address(piece))
        : "memory");
}

void show_refusals(Word* array) {
    const auto result_for = [&](const Shape& shape) {
        CUtensorMap map;
        return static_cast<long long>(shape.encode(map, array));
    };
#define SHOW_ENCODING(...) (show_key(#__VA_ARGS__), std::printf(" %lld\n", result_for({__VA_ARGS__})))
    section("cuTensorMapEncodeTiled");
    SHOW_ENCODING(.axes = 0);
    SHOW_ENCODING(.axes = 6);
    SHOW_ENCODING(.sizes{0, 20});
    SHOW_ENCODING(.sizes{1ULL << 32, 1});
    SHOW_ENCODING(.sizes{8, (1ULL << 32) + 1});
    SHOW_ENCODING(.strides{152});
    SHOW_ENCODING(.strides{16});
    SHOW_ENCODING(.strides{0});
    SHOW_ENCODING(.strides{1ULL << 40});
    SHOW_ENCODING(.box{0, 1});
    SHOW_ENCODING(.box{4, 1});
    SHOW_ENCODING(.box{256, 256});
    SHOW_ENCODING(.box{264, 1});
    SHOW_ENCODING(.box{8, 257});
    SHOW_ENCODING(.type = CU_TENSOR_MAP_DATA_TYPE_FLOAT32, .box{256, 228});
    SHOW_ENCODING(.type = CU_TENSOR_MAP_DATA_TYPE_FLOAT32, .box{256, 229});
    SHOW_ENCODING(.steps{0, 1});
    SHOW_ENCODING(.steps{1, 9});
    SHOW_ENCODING(.box{24, 1}, .swizzle = 1);
    SHOW_ENCODING(.box{72, 1}, .swizzle = 3);
    SHOW_ENCODING(.type = CU_TENSOR_MAP_DATA_TYPE_UINT16, .fill = 1);
    SHOW_ENCODING(.array_offset = 4);
    SHOW_ENCODING(.array_offset = 8);
}

}  // namespace

void show_bulk_copies() {
    Word* const array = lasting<Word>(array_words);
    Word* const seen = lasting<Word>(array_words);
    for (int i = 0; i < array_words; ++i) array[i] = i + 1;
    CUtensorMap map;
    const auto show_load = [&](const char* name, const Shape& shape, const Copy& copy) {
        std::printf("load, %s, swizzle %d, %u wide, at byte %d = %d", name, shape.swizzle, shape.box[0],
                    copy.tile_offset, shape.encode(map, array));
        load<<<1, 1>>>(map, shape.axes, copy, seen);
        std::printf(" %d", cudaDeviceSynchronize());
        std::printf(" %d", seen[tile_words]);
        show_words(seen, tile_words, 48, 8);
    };
    const auto show_store = [&](const Shape& shape, const Copy& copy) {
        cudaMemset(seen, 0, array_words * sizeof(Word));
        std::printf("store at %d %d, swizzle %d = %d", copy.at[0], copy.at[1], shape.swizzle,
                    shape.encode(map, seen));
        store<<<1, 1>>>(map, copy);
        std::printf(" %d", cudaDeviceSynchronize());
        show_words(seen + 80 * copy.at[1] + copy.at[0], 2000, 24);
    };
    for (int swizzle = 0; swizzle < 4; ++swizzle) {
        const unsigned width = swizzle == 0 ? 24 : 8 << swizzle;
        const Shape shape{.box{width, 12}, .swizzle = swizzle};
        show_load("inside", shape, {{8, 3}, width * 24});
        show_load("inside", shape, {{8, 3}, width * 24, 384});
        show_load("over the end", shape, {{64, 15}, width * 24});
        show_load("before the start", shape, {{-8, -2}, width * 24});
        show_load("narrow", {.box{8, 12}, .swizzle = swizzle}, {{8, 3}, 192});
        show_store(shape, {{8, 3}});
        show_store(shape, {{64, 15}, 0, 128});
    }
    show_load("narrow", {.box{48, 12}, .swizzle = 3}, {{8, 3}, 1152});
    show_load("wholly outside", {}, {{800, 3}, 384});
    show_load("every third row", {.box{16, 10}, .steps{1, 3}}, {{8, 12}, 128});
    show_load("1 axis", {.axes = 1, .box{32}}, {{56}, 64});
    show_load("3 axes", {.axes = 3, .box{8, 3, 4}}, {{8, 18, 0}, 192});
    show_load("4 axes", {.axes = 4, .box{8, 2, 2, 2}}, {{8, 1, 1, 0}, 128});
    show_load("5 axes", {.axes = 5, .box{8, 2, 2, 2, 2}}, {{8, 1, 1, -1, 0}, 256});
    show_load("bytes", {.type = CU_TENSOR_MAP_DATA_TYPE_UINT8}, {{64, 1}, 192});
    for (const auto& [type, bytes] : {std::pair(CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2U),
                                      {CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2},
                                      {CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 4},
                                      {CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ, 4},
                                      {CU_TENSOR_MAP_DATA_TYPE_FLOAT64, 8}}) {
        const Shape shape{.type = type, .sizes{3, 20}, .box{8, 1}, .fill = 1};
        shape.encode(map, array);
        load<<<1, 1>>>(map, 2, {{}, 8 * bytes}, seen);
        std::printf("NaN for type %d = %d", type, cudaDeviceSynchronize());
        show_words(seen, 32, 32);
    }
    cudaMemset(seen, 0, array_words * sizeof(Word));
    there_and_back<<<1, 1>>>(array, seen);
    std::printf("no tensor map = %d", cudaDeviceSynchronize());
    show_words(seen, 32, 32);
    show_refusals(array);
}
