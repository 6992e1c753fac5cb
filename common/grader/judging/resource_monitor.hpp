// The resource monitor is the first process in a sandbox. It runs one command, and stops it at a limit.
//
//     warpbook-resource-monitor CPU_SECONDS WALL_SECONDS MEMORY_MIB DISK_MIB FOLDER COMMAND...
//
// A time of 0 is no limit. When all is over it writes one Report to the descriptor that it was passed, which
// the command does not have.
#pragma once

namespace warpbook::grader::resource_monitor {

inline constexpr int most_processes = 256;  // Threads count too.
inline constexpr int most_files = 1000;     // In FOLDER.

enum class Ending {
    by_itself,
    not_started,  // `status` is then an errno.
    cpu,
    wall,
    starved,  // The wall-clock time ran out while it waited for a core or the disk.
    memory,
    processes,
    disk,
};

struct Report {
    Ending ending = Ending::by_itself;
    int status = 0;  // As `wait` gives it.
};

}  // namespace warpbook::grader::resource_monitor
