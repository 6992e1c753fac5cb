// What it costs to start work, and to move data between the host and the device.
#pragma once

#include <cstring>

#include "bench.cuh"

__global__ void nothing() {}

__global__ void touch(float* values) {
    values[thread_number()] += 1;
}

inline void measure_launches(const Bench& bench) {
    constexpr int launches = 100;
    const auto launch_all = [](cudaStream_t stream) {
        for (int launch = 0; launch < launches; ++launch) nothing<<<1, warp_size, 0, stream>>>();
    };
    const double one = bench.between_events_ns([] { nothing<<<1, warp_size>>>(); });
    const double each = (bench.between_events_ns([&] { launch_all(nullptr); }) - one) / (launches - 1);
    record("kernel_us", each / 1e3);
    record("event_us", std::max(one - each, 10.0) / 1e3);
    record("call_us", host_ns([&] { launch_all(nullptr); }) / launches / 1e3);
    const double round_trip = host_ns([] {
        nothing<<<1, warp_size>>>();
        require(cudaDeviceSynchronize());
    });
    record("wait_us", std::max(round_trip - each, 10.0) / 1e3);

    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    require(cudaStreamCreate(&stream));
    require(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch_all(stream);
    require(cudaStreamEndCapture(stream, &graph));
    require(cudaGraphInstantiate(&executable, graph));
    record("graph_kernel_us",
           bench.ns([&] { require(cudaGraphLaunch(executable, nullptr)); }) / launches / 1e3);

    constexpr int blocks = 1 << 18;
    record("block_interval_cycles",
           bench.cycles([] { nothing<<<blocks, threads>>>(); }) * bench.multiprocessors / blocks);
    const double pair = host_ns([] {
        void* memory = nullptr;
        require(cudaMalloc(&memory, 4 << 20));
        require(cudaFree(memory));
    });
    record("allocation_us", pair / 2 / 1e3);
}

inline void measure_link(const Bench& bench) {
    constexpr std::size_t bytes = 32 << 20;
    void* pinned = nullptr;
    require(cudaMallocHost(&pinned, bytes));
    std::memset(pinned, 1, bytes);
    std::vector<char> pageable(bytes, 1);
    const auto upload = [&](std::size_t size) {
        require(cudaMemcpyAsync(bench.scratch, pinned, size, cudaMemcpyDefault));
    };
    record("pinned_gb_s", bytes / bench.ns([&] { upload(bytes); }));
    constexpr int copies = 50;
    record("copy_us", bench.between_events_ns([&] {
        for (int copy = 0; copy < copies; ++copy) upload(1024);
    }) / copies / 1e3);
    const auto gb_s = [&](void* to, const void* from) {
        return bytes / host_ns([&] {
                   require(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
                   require(cudaDeviceSynchronize());
               });
    };
    record("pageable_upload_gb_s", gb_s(bench.scratch, pageable.data()));
    record("pageable_download_gb_s", gb_s(pageable.data(), bench.scratch));

    float* managed = nullptr;
    require(cudaMallocManaged(&managed, bytes));
    record(
        "managed_gb_s",
        bytes / median_of([&] {
            std::memset(managed, 0, bytes);
            const auto start = std::chrono::steady_clock::now();
            touch<<<bytes / sizeof(float) / threads, threads>>>(managed);
            require(cudaDeviceSynchronize());
            return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
        }));
}
