// Buffers of __half. This is not part of harness.hpp, because CUDA's header is slow to compile.
#pragma once

#include <cuda_fp16.h>

#include <string_view>
#include <vector>

#include "harness/buffers.hpp"

namespace warpbook::harness {

inline std::vector<__half> to_halves(const std::vector<float>& values) {
    return {values.begin(), values.end()};
}

inline std::vector<float> to_floats(const std::vector<__half>& values) {
    return {values.begin(), values.end()};
}

// An input in half precision, whose values the reference can have as floats.
struct HalfInput {
    HalfInput(std::string_view name, Extent extent, const std::vector<float>& unrounded)
        : buffer(input(name, extent, to_halves(unrounded))), values(to_floats(buffer.host())) {}

    const __half* device() const { return buffer.device(); }

    BufferOf<const __half> buffer;
    std::vector<float> values;
};

}  // namespace warpbook::harness
