// From objects to a program that runs in the simulator or on the GPU.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "toolchain/mistake.hpp"
#include "toolchain/toolchain.hpp"

namespace warpbook::toolchain {

enum class Runtime { simulator, gpu };

struct MexFile {
    std::string function{};
    std::vector<fs::path> objects{};
    bool is_interleaved = false;  // -R2018a
};

struct Linkage {
    Runtime runtime = Runtime::simulator;
    std::vector<fs::path> objects{};
    std::vector<fs::path> check{};  // An exercise's objects, which bring the harness and its `main`; or none.
    Arguments flags{};
    std::vector<MexFile>
        mex_files{};          // If there are any, they share the objects out, and the program is Octave.
    std::string resources{};  // Those of all the objects, as far as they are known.
    bool check_calls_main = false;         // The objects are a whole program.
    bool has_operators = false;            // They are operators of PyTorch, and the program is Python.
    std::vector<fs::path> python_files{};  // Those of the answer, which its check loads.
};

// It lasts as long as this value.
struct Executable {
    ScratchFolder folder;
    Runtime runtime = Runtime::simulator;
    bool main_set_aside = false;                 // An answer had a `main` of its own.
    Arguments command{};                         // Starts it.
    fs::path resources{};                        // Empty if none are known.
    std::vector<std::string> library_headers{};  // Folders that are not the user's, besides the system's.
};

// Something is used, but defined nowhere.
struct Undefined : Mistake {
    Undefined(report::Finding found, std::string missing)
        : Mistake(std::move(found)), symbol(std::move(missing)) {}

    std::string symbol;  // "scale(float*, int)"
};

// Throws Undefined or another Mistake when the user's code is at fault, and Error otherwise.
Executable link(const Toolchain& toolchain, const Linkage& linkage, const std::stop_token& stop = {});

// Makes a shared library in `folder`, with those of NVIDIA's libraries that the object uses.
fs::path link_gpu_library(const fs::path& object, const fs::path& folder);

// The C library's functions whose calls go to the simulator's __wrap_NAME.
Arguments wrapped_functions();

// The C names that these files define, and those that an object uses. `table` is nm's --dynamic or
// --extern-only.
std::set<std::string> symbols_defined_in(const std::vector<fs::path>& files, const char* table);
std::set<std::string> symbols_wanted_by(const fs::path& object);

// C++ in which each of these functions says that the simulator lacks it, if it is ever called.
std::string stubs_for(const std::vector<std::string>& names);

// Whether "-lNAME" asks for one of NVIDIA's libraries, which the simulator stands in for.
bool is_nvidia_library(std::string_view name);

}  // namespace warpbook::toolchain
