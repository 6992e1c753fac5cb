// Mix the tracks of a recording into one. Each track has a gain, and at each moment one track is the lead,
// which counts double. Two kernels give the same result; they differ in where their data lives and how it
// is arranged.
#include <cstdio>

#include "../cuda_check.hpp"
#include "prefetch.hpp"

constexpr int max_tracks = 32;

__constant__ float gains[max_tracks];

// The samples of each moment lie together.
__global__ void first_draft_kernel(const float* by_moment, const int* lead, float* mix, int tracks, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float levels[max_tracks];
        for (int track = 0; track < tracks; ++track) {
            levels[track] = gains[track] * by_moment[i * tracks + track];
        }
        levels[lead[i]] *= 2.0f;

        float sum = 0.0f;
        for (int track = 0; track < tracks; ++track) {
            sum += levels[track];
        }
        mix[i] = sum;
    }
}

// The samples of each track lie together.
__global__ void mix_kernel(const float* by_track, const int* lead, float* mix, int tracks, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        const int lead_track = lead[i];
        float sum = 0.0f;
        for (int track = 0; track < tracks; ++track) {
            const float level = gains[track] * by_track[track * n + i];
            sum += track == lead_track ? 2.0f * level : level;
        }
        mix[i] = sum;
    }
}

template <typename T>
T* allocate_managed(int count) {
    T* pointer = nullptr;
    CUDA_CHECK(cudaMallocManaged(&pointer, count * sizeof(T)));
    return pointer;
}

int main() {
    constexpr int tracks = 8;
    constexpr int n = 250'000;
    float* by_moment = allocate_managed<float>(tracks * n);
    float* by_track = allocate_managed<float>(tracks * n);
    int* lead = allocate_managed<int>(n);
    float* draft = allocate_managed<float>(n);
    float* mix = allocate_managed<float>(n);

    // Whole numbers, and gains in quarters, so that no sum is rounded and the results can be compared
    // exactly.
    for (int i = 0; i < n; ++i) {
        lead[i] = i % tracks;
        for (int track = 0; track < tracks; ++track) {
            const float sample = static_cast<float>(i * (track + 3) % 101 - 50);
            by_moment[i * tracks + track] = sample;
            by_track[track * n + i] = sample;
        }
    }
    float host_gains[tracks];
    for (int track = 0; track < tracks; ++track) {
        host_gains[track] = 0.25f * (track + 1);
    }
    CUDA_CHECK(cudaMemcpyToSymbol(gains, host_gains, sizeof(host_gains)));

    prefetch_to_device(by_moment, tracks * n * sizeof(float));
    prefetch_to_device(by_track, tracks * n * sizeof(float));
    prefetch_to_device(lead, n * sizeof(int));
    prefetch_to_device(draft, n * sizeof(float));
    prefetch_to_device(mix, n * sizeof(float));

    constexpr int threads = 256;
    constexpr int blocks = (n + threads - 1) / threads;
    first_draft_kernel<<<blocks, threads>>>(by_moment, lead, draft, tracks, n);
    CUDA_CHECK(cudaGetLastError());
    mix_kernel<<<blocks, threads>>>(by_track, lead, mix, tracks, n);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());

    int wrong = 0;
    for (int i = 0; i < n; ++i) {
        float expected = 0.0f;
        for (int track = 0; track < tracks; ++track) {
            expected += (track == lead[i] ? 2.0f : 1.0f) * host_gains[track] * by_track[track * n + i];
        }
        wrong += draft[i] != expected || mix[i] != expected;
    }
    std::printf("%d of %d samples are wrong\n", wrong, n);

    CUDA_CHECK(cudaFree(by_moment));
    CUDA_CHECK(cudaFree(by_track));
    CUDA_CHECK(cudaFree(lead));
    CUDA_CHECK(cudaFree(draft));
    CUDA_CHECK(cudaFree(mix));
    return wrong == 0 ? 0 : 1;
}
