#include "toolchain/compilers.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/configuration.hpp"
#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/process.hpp"
#include "base/strings.hpp"

namespace warpbook::toolchain {
namespace {

// The rest of the first line that has these words, in what a command prints.
std::string said_after(const Arguments& command, std::string_view words) {
    const std::string said = run_process({.arguments = command, .limits = {.wall_seconds = 60}}).output.text;
    const std::size_t at = said.find(words);
    if (at == nowhere) return "";
    return said.substr(at + words.size(), said.find('\n', at) - at - words.size());
}

std::vector<fs::path> entries_of(const fs::path& folder) {
    std::error_code missing;
    return {fs::directory_iterator(folder, missing), fs::directory_iterator()};
}

// Where the compiler was that built the tool, and its environment. A package's environment is newer than it.
std::vector<fs::path> first_places(const fs::path& built_with) {
    const Installation& tool = installation();
    std::error_code missing;
    const fs::path environment = fs::canonical(tool.environment() / "bin", missing);
    if (built_with.is_relative()) return {environment};
    if (tool.is_installed) return {environment, built_with.parent_path()};
    return {built_with.parent_path()};
}

std::vector<fs::path> nvcc_candidates() {
    if (const std::string real = variable(real_nvcc_variable); !real.empty()) return {real};
    if (const std::string chosen = variable("NVCC"); !chosen.empty())
        return contains(chosen, "/") ? std::vector{fs::absolute(chosen)} : programs_named(chosen, {});
    std::vector<fs::path> candidates = programs_named("nvcc", first_places(configuration::nvcc));
    const std::string home = variable("CUDA_HOME").empty() ? variable("CUDA_PATH") : variable("CUDA_HOME");
    std::vector<fs::path> homes{home};
    if (home.empty()) homes = {"/usr/local/cuda", "/opt/cuda"};
    for (const fs::path& folder : entries_of("/usr/local")) {
        if (home.empty() && folder.filename().native().starts_with("cuda-")) homes.push_back(folder);
    }
    for (const fs::path& folder : homes) candidates.push_back(folder / "bin/nvcc");
    return candidates;
}

// NVIDIA's installer has the headers beside bin/, conda under targets/, and Debian in /usr.
void find_headers_and_libraries(Compilers& found) {
    // What is on PATH may be a script that runs the real nvcc, which can say where it is.
    const fs::path here = said_after({found.nvcc, "--dryrun", "--lib", "none.o"}, "_HERE_=");
    for (const fs::path& prefix : {here.parent_path(), found.nvcc.parent_path().parent_path()}) {
        std::vector<fs::path> roots = entries_of(prefix / "targets");
        roots.insert(roots.begin(), prefix);
        for (const fs::path& root : roots) {
            if (stamp_of(root / "include/cuda_runtime.h").empty()) continue;
            for (const char* libraries : {"lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"}) {
                if (stamp_of(root / libraries / "libcudart.so").empty()) continue;
                found.cuda_root = fs::canonical(root);
                found.cuda_libraries = found.cuda_root / libraries;
                return;
            }
        }
    }
}

// Returns why this toolkit will not do, or nothing.
std::string take_toolkit(Compilers& found, const fs::path& candidate) {
    // nvcc looks for its toolkit beside the name that it was called by. A link to ccache must stay a link.
    const fs::path target = fs::canonical(candidate);
    found.nvcc = target.filename() == "nvcc" ? target : candidate;
    int major = 0;
    int minor = 0;
    if (std::sscanf(said_after({found.nvcc, "--version"}, "release ").c_str(), "%d.%d", &major, &minor) != 2)
        return candidate.string() + " does not run.";
    found.cuda_version = major * 1000 + minor * 10;
    if (major != configuration::cuda_major_version)
        return candidate.string() + " is CUDA " + version_text(found.cuda_version) + ".";
    find_headers_and_libraries(found);
    return found.cuda_root.empty() ? "The toolkit of " + candidate.string() + " lacks the CUDA runtime." : "";
}

std::string find_toolkit(Compilers& found) {
    std::string first_objection;
    for (const fs::path& candidate : nvcc_candidates()) {
        if (::access(candidate.c_str(), X_OK) != 0) continue;
        const std::string objection = take_toolkit(found, candidate);
        if (objection.empty()) return "";
        if (first_objection.empty()) first_objection = objection;
    }
    found.nvcc.clear();
    const std::string chosen = variable("NVCC");
    return (first_objection.empty() ? (chosen.empty() ? "nvcc" : chosen) + " was not found."
                                    : first_objection) +
           " This warpbook was built for CUDA " + std::to_string(configuration::cuda_major_version) +
           ", and works with no other major version. Put such an nvcc on PATH, or name it in NVCC.";
}

Compilers search() {
    Compilers found;
    found.problem = find_toolkit(found);
    const auto first_of = [&](const Arguments& names, const std::vector<fs::path>& folders) {
        for (const std::string& name : names) {
            if (const auto programs = programs_named(name, folders); !programs.empty()) return programs[0];
        }
        if (found.problem.empty()) found.problem = names.back() + " was not found. Put it on PATH.";
        return fs::path();
    };
    const fs::path built_with = configuration::host_compiler;
    found.host_compiler = first_of({built_with.filename(), "g++"}, first_places(built_with));
    const fs::path beside = found.host_compiler.parent_path();
    found.nm = first_of({"nm"}, {beside});
    found.objcopy = first_of({"objcopy"}, {beside});
    found.addr2line = first_of({"addr2line"}, {beside});
    if (is_conda_environment(beside.parent_path())) found.conda_prefix = beside.parent_path();
    if (!found.problem.empty() && !installation().is_installed) found.problem += " Or run `make`.";
    return found;
}

// Not the roots themselves, since users keep files under /usr/local too. Compilers spell their headers' paths
// from their own folder: bin/../include.
std::vector<std::string> folders_of(const Compilers& found) {
    std::vector<std::string> folders{"/usr/include", "/usr/lib"};
    for (const fs::path& root : {found.cuda_root, found.nvcc.parent_path().parent_path(),
                                 found.host_compiler.parent_path().parent_path()}) {
        for (const char* name : {"bin", "include", "lib", "targets", "nvvm", "x86_64-conda-linux-gnu",
                                 "aarch64-conda-linux-gnu"}) {
            const std::string folder = root / name;
            if (root.is_absolute() && !stamp_of(folder).empty() && std::ranges::count(folders, folder) == 0)
                folders.push_back(folder);
        }
    }
    return folders;
}

}  // namespace

const Compilers& search_for_compilers() {
    static const Compilers found = search();
    return found;
}

const Compilers& compilers() {
    const Compilers& found = search_for_compilers();
    if (!found.problem.empty()) throw Error(found.problem);
    return found;
}

const std::vector<int>& nvcc_architectures() {
    static const std::vector<int> architectures = [] {
        const std::string codes =
            run_process({.arguments = {compilers().nvcc, "--list-gpu-code"}}).output.text;
        std::vector<int> numbers;
        for (const std::string_view code : split(codes, '\n')) {
            if (code.starts_with("sm_")) numbers.push_back(std::stoi(std::string(code.substr(3))));
        }
        if (numbers.empty()) throw Error("nvcc does not say which cards it compiles for.");
        std::ranges::sort(numbers);
        return numbers;
    }();
    return architectures;
}

std::string version_text(int cuda_version) {
    return std::to_string(cuda_version / 1000) + "." + std::to_string(cuda_version % 1000 / 10);
}

const std::vector<std::string>& system_folders() {
    static const std::vector<std::string> folders = folders_of(search_for_compilers());
    return folders;
}

bool is_system_file(std::string_view path) {
    return std::ranges::any_of(system_folders(), [&](const std::string& folder) {
        return path.starts_with(folder) && path.substr(folder.size()).starts_with('/');
    });
}

std::vector<fs::path> programs_named(const std::string& name, std::vector<fs::path> folders) {
    const std::string search_path = variable("PATH");
    for (const std::string_view folder : split(search_path, ':')) folders.emplace_back(folder);
    std::vector<fs::path> programs;
    for (const fs::path& folder : folders) {
        if (folder.is_absolute() && ::access((folder / name).c_str(), X_OK) == 0)
            programs.push_back(folder / name);
    }
    return programs;
}

bool is_conda_environment(const fs::path& prefix) {
    return !prefix.empty() && !stamp_of(prefix / "conda-meta").empty();
}

}  // namespace warpbook::toolchain
