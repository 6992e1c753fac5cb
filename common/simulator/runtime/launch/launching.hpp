// From a launch's configuration to work for a stream, with the detectors listening.
#pragma once

#include "simulator/machine/execution/launch.hpp"
#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {

struct LaunchRequest {
    const void* host_symbol = nullptr;
    dim3 grid{};
    dim3 block{};
    std::size_t dynamic_shared_bytes = 0;
    void** arguments = nullptr;
    bool cooperative = false;
    std::optional<machine::Extent> cluster{};  // From an attribute of the launch.
    bool starts_early = false;
};

LaunchRequest request_for(const Call& call, const cudaLaunchConfig_t* configuration, const void* host_symbol,
                          void** arguments);
// As the launch or else the kernel gives it.
machine::Extent cluster_for(const Kernel& kernel, const std::optional<machine::Extent>& asked = {});
int most_blocks_in_cluster(const Kernel& kernel);

// Refuses what a GPU refuses, and copies the arguments.
Work prepare_launch(Call& call, const LaunchRequest& request);

struct LaunchRefusal {
    cudaError_t error;
    wording::Explanation why;
};
std::optional<LaunchRefusal> refusal_of(const Call& call, const machine::Configuration& configuration,
                                        const Kernel& kernel);

// Where a kernel's arguments lie when they are given in one piece.
struct ArgumentLayout {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> places{};  // Offsets and sizes.
    std::uint64_t bytes = 0;
};
ArgumentLayout lay_out_arguments(const Kernel& kernel);

int registers_of(const Kernel& kernel);
// For a block, by its __launch_bounds__ and its registers.
int most_threads(const Kernel& kernel);
int most_dynamic_shared_bytes(const Kernel& kernel);

}  // namespace warpbook::simulator::runtime
