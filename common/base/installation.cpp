#include "base/installation.hpp"

#include <unistd.h>

#include <cstdlib>

#include "base/configuration.hpp"
#include "base/errors.hpp"

namespace warpbook {
namespace {

// The command lies in the build folder, and the test programs further down.
Installation locate() {
    const fs::path program = fs::read_symlink("/proc/self/exe");
    Installation found{.version = configuration::version, .build_root = program.parent_path()};
    while (stamp_of(found.gpu_probe()).empty()) {
        if (!found.build_root.has_relative_path()) {
            throw Error(program.string() +
                        " needs the files that were built beside it. Link to it where it was built, or use "
                        "`make install`.");
        }
        found.build_root = found.build_root.parent_path();
    }
    found.source_root = tidied(found.build_root / configuration::source_from_build);
    found.is_installed = is_installed_book(found.source_root);
    return found;
}

}  // namespace

fs::path Installation::simulator() const {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
        return build_root / "libwarpbook_simulator_avx2.so";
#endif
    return build_root / "libwarpbook_simulator.so";
}

fs::path Installation::writable_folder() const {
    if (!is_installed && ::access(build_root.c_str(), W_OK) == 0) return build_root;
    const char* cache = std::getenv("XDG_CACHE_HOME");
    if (cache != nullptr && *cache == '/') return fs::path(cache) / "warpbook";
    const char* home = std::getenv("HOME");
    return fs::absolute(fs::path(home != nullptr ? home : ".") / ".cache/warpbook");
}

std::string Installation::repair_advice() const {
    return is_installed ? "Install Warpbook again." : "Run `make` in " + source_root.string() + ".";
}

const Installation& installation() {
    static const Installation instance = locate();
    return instance;
}

bool is_installed_book(const fs::path& root) {
    return !stamp_of(root / ".installed").empty();
}

}  // namespace warpbook
