// Finds PyTorch, and makes the flags and the command for a library of operators.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "toolchain/linking/link_tools.hpp"
#include "toolchain/source.hpp"

namespace warpbook::toolchain {

struct PyTorch {
    fs::path python{};
    fs::path folder{};  // Of the package.
    std::string version{};
    bool has_cuda = false;
    std::vector<fs::path> prefixes{};  // Of its virtual environment, if any, and of Python itself.

    std::vector<fs::path> header_folders() const;
};

// The one that `make pytorch` installed, or else that of a python3 on PATH. For a GPU it must be a CUDA
// build.
std::optional<PyTorch> find_pytorch(Runtime runtime = Runtime::simulator);

// A sentence on how to get it.
std::string pytorch_advice();

// Whether the file registers operators with PyTorch.
bool defines_operators(const Source& source);

// This and the functions below throw Error if there is no PyTorch for that runtime.
PyTorch required_pytorch(Runtime runtime);

// For the host compiler.
Arguments pytorch_flags(Runtime runtime);

// What stands in for CUDA tensors in the simulator: an object in the cache.
fs::path compile_shim(const std::stop_token& stop = {});

// Warpbook's own headers and Python files that a user's operators are built and run with.
std::vector<fs::path> pytorch_support_files();

// Returns the command that starts Python with the operators loaded.
Arguments link_operators(const LinkTools& link_tools, const Linkage& linkage, Symbols symbols);

}  // namespace warpbook::toolchain
