// All that MEX files need of GNU Octave: finding it, and the commands that compile, link and run them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/process.hpp"
#include "report/record/finding.hpp"
#include "toolchain/source.hpp"

namespace warpbook::toolchain {

struct Octave {
    fs::path prefix{};  // "/usr"
    fs::path headers{};
    std::string version{};

    fs::path program(const char* name) const { return prefix / "bin" / name; }
};

// The one that `make octave` installed, or else one on PATH. With conda's g++ it must be conda's too.
std::optional<Octave> find_octave();

// A sentence on how to get it.
std::string octave_advice();

// For the host compiler. This and the `prepare_` functions throw Error if Octave is missing.
Arguments mex_flags();

// The name by which Octave calls a file. Throws Error if that can be no function's.
std::string function_name_of(const Source& source);

report::Finding missing_gateway();

// A check runs as a MEX file of this name. These sources are its way in, and its way to the interpreter.
inline constexpr const char* check_function = "warpbook_check";
std::vector<fs::path> bridge_files();

// Each of these puts files into `folder`, and returns a command.

// To be run in the folder: makes FUNCTION.mex there from objects, C++ files and their headers.
Arguments prepare_mex_link(const fs::path& folder, const std::string& function,
                           const std::vector<fs::path>& files, const Arguments& flags);

// Starts an Octave that knows the folder's MEX files, and reads and writes none of the user's settings.
// `simulator` is empty for a GPU.
Arguments prepare_octave(const fs::path& folder, const std::string& function, const fs::path& simulator,
                         bool runs_check);

}  // namespace warpbook::toolchain
