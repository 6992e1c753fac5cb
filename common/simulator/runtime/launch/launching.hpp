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
};

// Refuses what a GPU refuses, and copies the arguments.
Work prepare_launch(Call& call, const LaunchRequest& request);

int registers_of(const Kernel& kernel);
// For a block, by its __launch_bounds__ and its registers.
int most_threads(const Kernel& kernel);
int most_dynamic_shared_bytes(const Kernel& kernel);

}  // namespace warpbook::simulator::runtime
