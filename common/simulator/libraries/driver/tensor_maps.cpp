// Tensor maps, and all that the driver refuses in one.
#include <fmt/format.h>

#include <cstring>

#include "base/words.hpp"
#include "simulator/libraries/driver/driver.hpp"
#include "simulator/machine/memory/tensor_map.hpp"

namespace warpbook::simulator::libraries::driver {
namespace {

using machine::TensorMap;

constexpr std::uint64_t largest_size = 1ULL << 32;
constexpr std::uint64_t stride_limit = 1ULL << 40;
constexpr unsigned largest_side = 256;
constexpr unsigned largest_step = 8;
constexpr int map_alignment = 64;

struct ElementType {
    std::uint64_t bytes = 0;
    std::uint64_t not_a_number = 0;  // As the accelerator fills it in, repeated. 0 for an integer.
};

ElementType element_type(const Call& call, CUtensorMapDataType type) {
    constexpr std::uint64_t not_a_number = 0x7FF77FF77FF77FF7;
    switch (type) {
        case CU_TENSOR_MAP_DATA_TYPE_UINT8: return {1};
        case CU_TENSOR_MAP_DATA_TYPE_UINT16: return {2};
        case CU_TENSOR_MAP_DATA_TYPE_UINT32:
        case CU_TENSOR_MAP_DATA_TYPE_INT32: return {4};
        case CU_TENSOR_MAP_DATA_TYPE_UINT64:
        case CU_TENSOR_MAP_DATA_TYPE_INT64: return {8};
        case CU_TENSOR_MAP_DATA_TYPE_FLOAT16:
        case CU_TENSOR_MAP_DATA_TYPE_BFLOAT16: return {2, not_a_number};
        case CU_TENSOR_MAP_DATA_TYPE_FLOAT32:
        case CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ: return {4, not_a_number};
        case CU_TENSOR_MAP_DATA_TYPE_FLOAT64: return {8, not_a_number};
        default: call.unsupported("tensor maps of TF32 or of packed elements");
    }
}

void require_in_map(const Call& call, bool holds, const std::string& complaint) {
    call.require(holds, "api-misuse/tensor-map", complaint);
}

void describe_array(const Call& call, TensorMap& map, const cuuint64_t* sizes, const cuuint64_t* strides) {
    require_in_map(call, map.address % 16 == 0, "was given an array whose address is no multiple of 16");
    for (int axis = 0; axis < map.axes; ++axis) {
        map.sizes[axis] = sizes[axis];
        require_in_map(call, sizes[axis] != 0 && sizes[axis] <= largest_size,
                       fmt::format("was given the size {} for dimension {}. It must be from 1 to 2^32",
                                   sizes[axis], axis));
        if (axis == 0) continue;
        map.strides[axis] = strides[axis - 1];
        require_in_map(call, map.strides[axis] % 16 == 0 && map.strides[axis] < stride_limit,
                       fmt::format("was given the stride {} for dimension {}. A stride is in bytes, and must "
                                   "be a multiple of 16 below "
                                   "2^40. Pad the rows if they have another length",
                                   map.strides[axis], axis));
    }
}

void describe_tile(const Call& call, TensorMap& map, const cuuint32_t* box, const cuuint32_t* steps) {
    std::uint64_t bytes = map.strides[0];
    for (int axis = 0; axis < map.axes; ++axis) {
        require_in_map(call, box[axis] != 0 && box[axis] <= largest_side,
                       fmt::format("was given a tile with a side of {}. Each side must be from 1 to {}",
                                   box[axis], largest_side));
        require_in_map(call, steps[axis] != 0 && steps[axis] <= largest_step,
                       fmt::format("was given an element stride of {}. Each must be from 1 to {}",
                                   steps[axis], largest_step));
        map.box[axis] = box[axis];
        map.steps[axis] = axis == 0 ? 1 : steps[axis];
        bytes *= (box[axis] + map.steps[axis] - 1) / map.steps[axis];
    }
    const std::uint64_t row_bytes = box[0] * map.strides[0];
    require_in_map(
        call, row_bytes % 16 == 0,
        fmt::format("was given a tile whose rows have {} bytes. That must be a multiple of 16", row_bytes));
    require_in_map(call, map.swizzle_bytes == 16 || row_bytes <= map.swizzle_bytes,
                   fmt::format("was given a tile whose rows have {} bytes. With this swizzle they can have "
                               "at most {}: use several "
                               "narrower tiles",
                               row_bytes, map.swizzle_bytes));
    require_in_map(
        call, bytes <= machine::small_hopper.shared_bytes_per_multiprocessor,
        fmt::format("was given a tile of {} bytes, which is more than shared memory holds", grouped(bytes)));
}

}  // namespace

WARPBOOK_ENTRY CUresult cuTensorMapEncodeTiled(CUtensorMap* encoded, CUtensorMapDataType type,
                                               cuuint32_t axes, void* array, const cuuint64_t* sizes,
                                               const cuuint64_t* strides, const cuuint32_t* box,
                                               const cuuint32_t* steps, CUtensorMapInterleave interleave,
                                               CUtensorMapSwizzle swizzle, CUtensorMapL2promotion,
                                               CUtensorMapFloatOOBfill fill) {
    return enter(__func__, [&](Call& call) {
        require_in_map(call, encoded && sizes && box && steps && (strides || axes < 2),
                       "was given a null pointer");
        require_in_map(call, runtime::address_of(encoded) % map_alignment == 0,
                       "needs a CUtensorMap whose address is a multiple of 64");
        require_in_map(call, axes >= 1 && axes <= TensorMap::most_axes,
                       fmt::format("was given {} dimensions. A tensor map has from 1 to 5", axes));
        require_in_map(call, swizzle <= CU_TENSOR_MAP_SWIZZLE_128B, "was given a swizzle that Hopper lacks");
        if (interleave != CU_TENSOR_MAP_INTERLEAVE_NONE) call.unsupported("interleaved tensor maps");
        const ElementType element = element_type(call, type);
        const bool fills_zeros = fill == CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE;
        require_in_map(call, fills_zeros || element.not_a_number != 0, "cannot fill integers with NaN");
        TensorMap map{.address = runtime::address_of(array),
                      .strides = {element.bytes},
                      .fill = fills_zeros ? 0 : element.not_a_number,
                      .axes = static_cast<std::uint8_t>(axes),
                      .swizzle_bytes = static_cast<std::uint8_t>(16 << swizzle)};
        describe_array(call, map, sizes, strides);
        describe_tile(call, map, box, steps);
        *encoded = std::bit_cast<CUtensorMap>(map);
    });
}

WARPBOOK_ENTRY CUresult cuTensorMapReplaceAddress(CUtensorMap* encoded, void* array) {
    return enter(__func__, [&](Call& call) {
        require_in_map(call, encoded && runtime::address_of(array) % 16 == 0,
                       "needs a map, and an address that is a multiple of 16");
        auto map = std::bit_cast<TensorMap>(*encoded);
        map.address = runtime::address_of(array);
        *encoded = std::bit_cast<CUtensorMap>(map);
    });
}

}  // namespace warpbook::simulator::libraries::driver
