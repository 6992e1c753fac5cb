// What `nvcc` does under `warpbook exec`: it has the real one build the same files, for the simulator.
#pragma once

#include "base/process.hpp"

namespace warpbook::toolchain {

// It has this process's folder and output, and returns nvcc's exit code. Throws Error.
int act_as_nvcc(const Arguments& arguments);

}  // namespace warpbook::toolchain
