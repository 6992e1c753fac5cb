// A user's nvcc command line, sorted into what the simulator's build needs.
#pragma once

#include <string>
#include <vector>

#include "toolchain/compiler.hpp"

namespace warpbook::toolchain {

struct ProgramBuild {
    struct File {
        std::string name{};
        Language language = Language::cuda;
        bool is_interleaved = false;  // For a MEX file: -R2018a
    };

    std::vector<File> files{};
    std::vector<fs::path> objects{};  // Compiled already: .o
    Arguments nvcc_flags{};
    Arguments host_flags{};
    Arguments link_flags{};
    Arguments assembler_flags{};  // For nvcc. They change the registers and the stack that kernels need.
    std::string standard{};       // "c++17"; empty for nvcc's default.
    bool relocatable = false;
    bool is_for_hopper = false;
    std::vector<std::string> remarks{};  // On the flags that were dropped, and could matter on a GPU.
};

// Both take the value of a flag such as -arch.
bool asks_for_hopper(const std::string& value);
// Nothing if it names only the simulated card, or asks for Hopper.
std::string remark_on_architecture(const std::string& flag, const std::string& value);
// Sets the build to be for Hopper, and takes back what was said of other architectures.
void build_for_hopper(ProgramBuild& build);

// Flags that choose a GPU, an optimisation level or an output are dropped. Throws Error for what makes no
// sense.
ProgramBuild parse_nvcc_arguments(const Arguments& arguments);

}  // namespace warpbook::toolchain
