// The shape of a copy or a fill, and the findings about one that does not fit its pointers.
#pragma once

#include <cuda_runtime_api.h>

#include "simulator/wording/buffer.hpp"

namespace warpbook::simulator::wording {

// The width is in bytes.
struct Box {
    std::uint64_t width = 0;
    std::uint64_t height = 1;
    std::uint64_t depth = 1;

    std::uint64_t bytes() const { return width * height * depth; }
    bool empty() const { return width == 0 || height == 0 || depth == 0; }
};

// Where a box lies.
struct Placement {
    std::uint64_t address = 0;
    std::uint64_t pitch = 0;
    std::uint64_t slice_pitch = 0;
};

// From the box's first byte to just past its last.
inline std::uint64_t reach(const Placement& placement, const Box& box) {
    const __uint128_t bytes = __uint128_t{box.depth - 1} * placement.slice_pitch +
                              __uint128_t{box.height - 1} * placement.pitch + box.width;
    return bytes >> 63 != 0 ? ~0ULL >> 1 : static_cast<std::uint64_t>(bytes);
}

// `symbol_advice` is empty unless one of the pointers is the name of a device variable.
report::Finding explain_direction(const char* function, cudaMemcpyKind kind, bool to_device, bool from_device,
                                  const std::string& symbol_advice);
report::Finding explain_overrun(const char* function, const Placement& placement, const Box& box,
                                Direction direction, const KnownBuffer& buffer);

}  // namespace warpbook::simulator::wording
