// The conditions under which users' files are compiled, linked and run.
#pragma once

#include <functional>

#include "base/process.hpp"

namespace warpbook::toolchain {

// One toolchain serves any number of threads, and one cache any number of processes.
struct Toolchain {
    fs::path cache = default_cache();

    // Set for files that are not trusted. It runs every command that sees one, for instance in bubblewrap.
    // The command writes only in `writable`.
    std::function<Outcome(Command command, const fs::path& writable)> runner{};

    fs::path gpu_lock = default_cache() / "gpu.lock";  // Held during each run on the GPU.

    bool confines() const { return static_cast<bool>(runner); }

    Outcome run(Command command, const fs::path& writable) const;

    // In the build folder, or the user's own cache folder if that cannot be written.
    static fs::path default_cache();
};

}  // namespace warpbook::toolchain
