// Buffers of __half. This is not part of harness.hpp, because CUDA's header is slow to compile.
#pragma once

#include <cuda_fp16.h>

#include <algorithm>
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

// For a HalfInput. A large one repeats a million of these, since converting all of it would take seconds.
inline std::vector<float> enough_random_values(std::int64_t count, double least, double most) {
    constexpr std::int64_t prime = 1'000'003;  // So that no two rows are the same.
    return random_values<float>(std::min(count, prime), least, most);
}

// An input in half precision, whose values the reference can have as floats. Too few values are repeated.
struct HalfInput {
    HalfInput(std::string_view name, Extent extent, const std::vector<float>& unrounded)
        : buffer(input(name, extent, repeated(to_halves(unrounded), extent))),
          values(repeated(to_floats(to_halves(unrounded)), extent)) {}

    const __half* device() const { return buffer.device(); }

    BufferOf<const __half> buffer;
    std::vector<float> values;

private:
    template <typename T>
    static std::vector<T> repeated(const std::vector<T>& some, Extent extent) {
        const auto count = static_cast<std::size_t>(extent.elements());
        std::vector<T> all;
        all.reserve(count);
        while (all.size() < count && !some.empty())
            all.insert(all.end(), some.begin(), some.begin() + std::min(some.size(), count - all.size()));
        return all;
    }
};

}  // namespace warpbook::harness
