// A folder that build tools take for the CUDA Toolkit. Its nvcc builds for the simulator, and each of its
// libraries is the simulator.
#pragma once

#include "base/process.hpp"

namespace warpbook::toolchain {

struct StandInToolkit {
    fs::path root{};

    fs::path programs() const { return root / "bin"; }
    fs::path libraries() const { return root / "lib64"; }

    // Makes a command, and all that it starts, find this toolkit.
    void apply_to(Command& command) const;
};

// Makes it if need be. It stays in one place, since CMake remembers its compilers. Throws Error.
StandInToolkit stand_in_toolkit();

// The section of an object that holds what the assembler has said of its kernels.
inline constexpr const char* resources_section = "warpbook_resources";

}  // namespace warpbook::toolchain
