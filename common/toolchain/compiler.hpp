// From a user's source to an object file, through nvcc and the cache.
#pragma once

#include <vector>

#include "toolchain/diagnostics.hpp"
#include "toolchain/source.hpp"
#include "toolchain/toolchain.hpp"

namespace warpbook::toolchain {

inline constexpr int compile_seconds = 600;

enum class Language { cuda, cpp, c };

enum class Purpose {
    detect,     // Unoptimised, with calls that announce the host's memory accesses.
    simulate,   // Optimised, for the simulator alone.
    measure,    // Optimised, for the counters and the GPU.
    assemble,   // The device code alone, optimised, for its resources. It cannot be linked.
    yardstick,  // Optimised, for a shared library that only a GPU runs.
};

struct Compilation {
    Purpose purpose = Purpose::detect;
    Language language = Language::cuda;
    std::vector<int> cards{};    // The architectures whose own code goes in as well.
    bool relocatable = false;    // -rdc=true
    bool is_for_hopper = false;  // sm_90a, whatever the cards are.
    bool is_slow = false;        // It has PyTorch's headers, and must not be compiled twice.
    // Searched in order for #include "...", before the source's own folder.
    std::vector<fs::path> header_folders{};
    Arguments nvcc_flags{};
    Arguments host_flags{};  // For the preprocessor and the host compiler. No shell sees them.
};

struct Object {
    fs::path path{};
    std::vector<Diagnostic> warnings{};
    std::string resources{};  // Of optimised code: see simulator::settings::resources.
};

// Throws Mistake for a compile error, and Error if nvcc itself cannot work.
Object compile(const Toolchain& toolchain, const Source& source, const Compilation& compilation,
               const std::stop_token& stop = {});

// The flags of nvcc that decide what kind of code it makes.
Arguments flags_for_purpose(const Compilation& compilation);

// What, besides its text and flags, decides an object: the compilers, and their search paths.
std::string compiler_state();

// The text of a file from which g++ reads these flags, if it is given "@FILE".
std::string as_response_file(const Arguments& flags);

// Whether the object's device code uses a function or a variable that another file must define.
bool needs_device_linking(const Object& object);

}  // namespace warpbook::toolchain
