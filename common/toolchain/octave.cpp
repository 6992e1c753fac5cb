#include "toolchain/octave.hpp"

#include <algorithm>
#include <cctype>
#include <mutex>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/strings.hpp"
#include "simulator/interface/settings.hpp"
#include "toolchain/code.hpp"
#include "toolchain/compiler.hpp"
#include "toolchain/compilers.hpp"

namespace warpbook::toolchain {
namespace {

// Octave runs a file of this name when its folder joins the path.
constexpr const char* start_up_file = "PKG_ADD";
constexpr const char* start_up_code =
    "crash_dumps_octave_core(false);\n"
    "unsetenv('LD_PRELOAD');\n";

// Settings go through env, so that they hold for Octave and not for whatever confines it. OCTAVE_HOME is what
// activating a conda environment would set.
Arguments start_of(const Octave& octave, const char* program, const Arguments& settings) {
    Arguments command{"/usr/bin/env", "OCTAVE_HOME=" + octave.prefix.string()};
    append(command, settings);
    command.push_back(octave.program(program));
    return command;
}

std::optional<Octave> octave_of(const fs::path& mkoctfile) {
    std::error_code missing;
    Octave octave{.prefix = fs::canonical(mkoctfile, missing).parent_path().parent_path()};
    if (missing || !fs::exists(octave.program("octave-cli"), missing)) return std::nullopt;
    // The system's Octave would load a C++ library that is too old for what conda's g++ makes.
    if (!search_for_compilers().conda_prefix.empty() && !is_conda_environment(octave.prefix))
        return std::nullopt;
    const auto ask = [&](const char* variable) {
        Arguments command = start_of(octave, "mkoctfile", {});
        append(command, {"--print", variable});
        return std::string(trimmed(run_process({.arguments = command}).output.text));
    };
    octave.headers = ask("OCTINCLUDEDIR");
    octave.version = ask("OCTAVE_VERSION");
    return fs::exists(octave.headers / "mex.h", missing) ? std::optional(octave) : std::nullopt;
}

Octave required_octave() {
    if (std::optional<Octave> octave = find_octave()) return *octave;
    throw Error("MEX files need GNU Octave and its mkoctfile, which were not found. " + octave_advice());
}

}  // namespace

std::optional<Octave> find_octave() {
    static std::mutex mutex;
    static std::optional<Octave> found;
    const std::lock_guard lock(mutex);
    const std::vector<fs::path> folders{installation().environment("octave") / "bin",
                                        installation().environment() / "bin"};
    for (const fs::path& mkoctfile : programs_named("mkoctfile", folders)) {
        if (!found) found = octave_of(mkoctfile);
    }
    return found;
}

std::string octave_advice() {
    if (!installation().is_installed) return "Run `make octave`.";
    if (search_for_compilers().conda_prefix.empty())
        return "Install Octave: on Debian, the package octave-dev.";
    return "Run `micromamba create -n octave -c conda-forge octave`, and add that environment's bin/ to the "
           "end of PATH.";
}

Arguments mex_flags() {
    // A library with a "unique" symbol, such as a static variable of an inline function, is never unloaded.
    return {"-isystem", required_octave().headers, "-fPIC", "-fno-gnu-unique"};
}

std::string function_name_of(const Source& source) {
    std::string name = source.path.stem();
    if (std::ranges::all_of(name, is_in_name) && std::isalpha(name[0]) != 0) return name;
    throw Error("Octave calls a MEX file by its name, and \"" + name +
                "\" cannot be a function's. Rename the file: a letter, and then letters, digits and _.");
}

report::Finding missing_gateway() {
    return {.cause = "compile-error/no-mex-function",
            .title = "There is no gateway that Octave can call",
            .message =
                "A MEX file includes mex.h, and defines exactly this function, outside any namespace:\n\n"
                "    void mexFunction(int nlhs, mxArray* plhs[], int nrhs, const mxArray* prhs[])\n\n"
                "With any other type, even without that const, it is another function to C++."};
}

std::vector<fs::path> bridge_files() {
    const fs::path folder = installation().headers() / "harness/session";
    return {folder / "octave_bridge.cpp", folder / "octave_bridge.hpp", folder / "run_check.hpp"};
}

Arguments prepare_mex_link(const fs::path& folder, const std::string& function,
                           const std::vector<fs::path>& files, const Arguments& flags) {
    // mkoctfile hands its arguments to a shell, so it is told only plain names in this folder.
    Arguments all_flags{"-fPIC", "-Wl,--no-as-needed"};
    append(all_flags, flags);
    write_file(folder / (function + ".flags"), as_response_file(all_flags));
    // From version 10 on it also compiles a line of C of its own.
    const std::string compiler = '"' + compilers().host_compiler.string() + '"';
    Arguments command =
        start_of(required_octave(), "mkoctfile",
                 {"CXX=" + compiler, "CXXLD=" + compiler, "CC=" + compiler + " -x c", "CFLAGS=-g0",
                  "CPPFLAGS=-I.", "CXXFLAGS=-g0", "LDFLAGS=@" + function + ".flags", "TMPDIR=."});
    append(command, {"--mex", "--output", function + ".mex"});
    for (const fs::path& file : files) {
        const bool is_header = file.extension() == ".hpp";
        fs::path name = file.lexically_relative(installation().headers());  // As a header is included.
        if (!is_header) name = function + std::to_string(command.size()) + file.extension().string();
        write_file(folder / name, read_required_file(file));
        if (!is_header) command.push_back(name);
    }
    return command;
}

Arguments prepare_octave(const fs::path& folder, const std::string& function, const fs::path& simulator,
                         bool runs_check) {
    write_file(folder / start_up_file, start_up_code);
    Arguments settings{"OCTAVE_HISTFILE=/dev/null"};
    if (runs_check) append(settings, {"OCTAVE_PATH=", "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1"});
    if (!simulator.empty()) {
        // It must come first to stand in for malloc. A path in LD_PRELOAD could not have a space in it.
        const std::string others = variable("LD_LIBRARY_PATH");
        append(settings,
               {"LD_PRELOAD=" + simulator.filename().string(),
                "LD_LIBRARY_PATH=" + simulator.parent_path().string() + (others.empty() ? "" : ":" + others),
                std::string(simulator::settings::module) + "=" + (folder / (function + ".mex")).string()});
    }
    Arguments command = start_of(required_octave(), "octave-cli", settings);
    append(command, {"--norc", "--no-history", "--quiet", "--path", folder});
    if (runs_check) append(command, {"--eval", check_function});
    return command;
}

}  // namespace warpbook::toolchain
