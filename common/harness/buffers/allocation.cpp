#include "harness/buffers/allocation.hpp"

#include <cstdlib>
#include <cstring>
#include <memory>

#include "harness/session/device.hpp"
#include "harness/session/session.hpp"

namespace warpbook::harness {

Allocation::Allocation(Memory memory, std::size_t bytes) : memory_(memory) {
    constexpr std::size_t alignment = 512;
    void* start = nullptr;
    switch (memory) {
        case Memory::device: require(cudaMalloc(&start, bytes)); break;
        case Memory::managed: require(cudaMallocManaged(&start, bytes)); break;
        case Memory::pinned: require(cudaMallocHost(&start, bytes)); break;
        case Memory::host: {
            // The simulator knows the bounds of host memory only if it comes from the heap.
            std::size_t room = bytes + alignment;
            start = heap_block_ = std::calloc(room, 1);
            if (!start) Session::current().give_up("This machine has too little memory for the check.");
            std::align(alignment, bytes, start, room);
            break;
        }
    }
    start_ = static_cast<std::byte*>(start);
}

// Errors are ignored: after a fault in a kernel, nothing can be freed.
Allocation::~Allocation() {
    const Session::Pause pause;
    if (memory_ == Memory::pinned) {
        cudaFreeHost(start_);
    } else if (memory_ == Memory::host) {
        std::free(heap_block_);
    } else {
        cudaFree(start_);
    }
}

// cudaMemset, and cudaMemcpy to the device, may return before they are done, and the answer's non-blocking
// streams would not wait for them.
void Allocation::fill(std::size_t offset, std::size_t bytes, int value) const {
    if (bytes == 0) return;
    if (memory_ == Memory::host || memory_ == Memory::pinned) {
        std::memset(start_ + offset, value, bytes);
    } else {
        require(cudaMemset(start_ + offset, value, bytes));
        require(cudaDeviceSynchronize());
    }
}

void Allocation::write(std::size_t offset, const void* from, std::size_t bytes) const {
    if (bytes == 0) return;
    if (memory_ == Memory::host) {
        std::memcpy(start_ + offset, from, bytes);
    } else {
        require(cudaMemcpy(start_ + offset, from, bytes, cudaMemcpyDefault));
        require(cudaDeviceSynchronize());
    }
}

void Allocation::read(std::size_t offset, void* to, std::size_t bytes) const {
    if (bytes == 0) return;
    if (memory_ == Memory::host) {
        std::memcpy(to, start_ + offset, bytes);
    } else {
        require(cudaMemcpy(to, start_ + offset, bytes, cudaMemcpyDefault));
    }
}

}  // namespace warpbook::harness
