// For a chapter's yardsticks.cu: runs an algorithm that wants scratch memory, as CUB's do.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace warpbook::harness {

// The memory is made in the first call for each n, which is a warm-up. Each lambda has a type of its own, and
// so memory of its own.
template <typename Algorithm>
void with_scratch(int n, Algorithm algorithm) {
    static void* scratch = nullptr;
    static std::size_t bytes = 0;
    static int sized_for = -1;
    if (n != sized_for) {
        cudaFree(scratch);
        algorithm(nullptr, bytes);
        cudaMalloc(&scratch, bytes);
        sized_for = n;
    }
    algorithm(scratch, bytes);
}

}  // namespace warpbook::harness
