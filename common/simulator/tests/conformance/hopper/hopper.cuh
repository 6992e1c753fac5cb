// What the topics for Hopper share. They need -arch=sm_90a, and so make a program of their own.
#pragma once

#include <cuda.h>

#include <cstdint>

#include "../program/show.hpp"

void show_bulk_copies();
void show_clusters();
void show_warpgroups();

__device__ inline unsigned shared_address(const void* pointer) {
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// Managed memory that lasts as long as the program.
template <class T>
T* lasting(int count) {
    T* memory = nullptr;
    cudaMallocManaged(&memory, count * sizeof(T));
    cudaMemset(memory, 0, count * sizeof(T));
    cudaDeviceSynchronize();
    return memory;
}

// Every `step`th of the first `shown` such words, and then a hash of all.
template <class T>
void show_words(const T* words, int count, int shown, int step = 1) {
    std::uint32_t hash = 0;
    for (int i = 0; i < count; ++i) {
        hash = hash * 1000003 + words[i] + (hash >> 29);
        if (i % step == 0 && i / step < shown) std::printf(" %x", static_cast<unsigned>(words[i]));
    }
    std::printf(" %08x\n", hash);
}
