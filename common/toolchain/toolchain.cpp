#include "toolchain/toolchain.hpp"

#include <unistd.h>

#include "base/installation.hpp"

namespace warpbook::toolchain {

Outcome Toolchain::run(Command command, const fs::path& writable) const {
    return confines() ? runner(std::move(command), writable) : run_process(command);
}

fs::path Toolchain::default_cache() {
    fs::path cache = installation().writable_folder() / "cache";
    // Nothing in it is anybody's work, so whatever has taken a folder's place can go.
    for (const fs::path& folder : {cache, cache / "objects", cache / "programs", cache / "grading"}) {
        std::error_code ignored;
        if (!fs::is_directory(folder, ignored)) ::unlink(folder.c_str());
    }
    return cache;
}

}  // namespace warpbook::toolchain
