// One block of memory of any kind, owned by the harness.
#pragma once

#include <cstddef>

#include "harness/buffers.hpp"

namespace warpbook::harness {

class Allocation {
public:
    Allocation(Memory memory, std::size_t bytes);
    Allocation(const Allocation&) = delete;
    Allocation& operator=(const Allocation&) = delete;
    ~Allocation();

    std::byte* start() const { return start_; }

    // Each has finished when it returns. Offsets are in bytes from the start.
    void fill(std::size_t offset, std::size_t bytes, int value) const;
    void write(std::size_t offset, const void* from, std::size_t bytes) const;
    void read(std::size_t offset, void* to, std::size_t bytes) const;

private:
    Memory memory_;
    void* heap_block_ = nullptr;  // What pageable memory lies in.
    std::byte* start_ = nullptr;
};

}  // namespace warpbook::harness
