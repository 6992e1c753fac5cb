// Which of the machine's files a sandbox has, as bubblewrap's flags.
#pragma once

#include <vector>

#include "base/process.hpp"

namespace warpbook::grader {

// The system's programs, libraries and headers, and the toolkit's. Never a whole prefix such as /usr/local,
// where people keep their own files too.
std::vector<fs::path> tool_folders();

// Each of `visible` that exists, to read, with whatever of `hidden` lies inside it covered up. A link to a
// file brings that file along. Paths are absolute.
Arguments file_mounts(const std::vector<fs::path>& visible, const std::vector<fs::path>& hidden,
                      const fs::path& writable);

// NVIDIA's devices among those in `devices`, and what the driver reads about them.
Arguments gpu_mounts(const fs::path& devices = "/dev");

}  // namespace warpbook::grader
