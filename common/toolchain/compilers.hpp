// nvcc, g++ and the binary tools, as this machine has them now.
#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"

namespace warpbook::toolchain {

// Under `warpbook exec`, where `nvcc` and NVCC are a stand-in, this holds the real one.
inline constexpr const char* real_nvcc_variable = "WARPBOOK_REAL_NVCC";

struct Compilers {
    fs::path nvcc{};
    fs::path cuda_root{};  // Its include/ has the runtime's headers.
    fs::path cuda_libraries{};
    int cuda_version = 0;  // As CUDA writes it: 12040 is 12.4.
    fs::path host_compiler{};
    fs::path nm{};
    fs::path objcopy{};
    fs::path addr2line{};
    fs::path conda_prefix{};  // The environment that g++ is from, if any.
    std::string problem{};    // Whole sentences, if something was not found.
};

// Looks once in a process.
const Compilers& search_for_compilers();

// The same, but throws Error unless all were found.
const Compilers& compilers();

// Those that nvcc compiles for, in rising order: 75, 80, ...
const std::vector<int>& nvcc_architectures();

// "12.4" for 12040.
std::string version_text(int cuda_version);

// Folders of headers that are not the user's, and whether a path lies in one.
const std::vector<std::string>& system_folders();
bool is_system_file(std::string_view path);

// Each program of that name, in these folders and then on PATH.
std::vector<fs::path> programs_named(const std::string& name, std::vector<fs::path> folders);

bool is_conda_environment(const fs::path& prefix);

}  // namespace warpbook::toolchain
