// CUDA arrays: memory that only copies, textures and surfaces can reach.
#pragma once

#include <cuda_runtime_api.h>

#include <deque>
#include <map>

#include "simulator/machine/memory/texture.hpp"
#include "simulator/wording/copies.hpp"

namespace warpbook::simulator::runtime {

class Call;

struct CudaArray {
    cudaChannelFormatDesc description{};
    cudaExtent extent{};  // As it was given, with 0 for an axis that it lacks.
    unsigned flags = 0;
    machine::TexelFormat format{};
    machine::Image image{};
    machine::Region* region = nullptr;
    int levels = 0;  // Of a mipmapped array: the arrays that follow it.

    // Refuses a box that leaves the array. `x` and the box's width count bytes.
    wording::Placement place(const Call& call, cudaPos corner, const wording::Box& box) const;
};

// A handle is a number, so that a stray one is recognised, and no kernel can follow one.
class CudaArrays {
public:
    // With `levels`, it is mipmapped.
    void* allocate(Call& call, const cudaChannelFormatDesc* description, cudaExtent extent, unsigned flags,
                   int levels = 0);
    void release(Call& call, const void* handle, bool is_mipmapped) const;
    // Refuses a handle that stands for no live array of that sort.
    const CudaArray& find(const Call& call, const void* handle, bool is_mipmapped = false) const;
    static void* level_of(const void* mipmapped, unsigned level);

    // What the program has said of each texture and surface, for when it asks.
    std::map<std::uint64_t, std::pair<cudaResourceDesc, cudaTextureDesc>> descriptions;

private:
    std::deque<CudaArray> all_;
};

machine::TexelFormat texel_format(const Call& call, const cudaChannelFormatDesc* description);

}  // namespace warpbook::simulator::runtime
