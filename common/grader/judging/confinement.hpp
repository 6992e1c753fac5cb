// Runs the commands that see a student's file in bubblewrap: no network, and no files but those named.
#pragma once

#include <optional>
#include <vector>

#include "base/process.hpp"

namespace warpbook::grader {

// Safe from several threads.
class Confinement {
public:
    struct Options {
        bool confines = true;  // If not, a command has only a clean environment and its own limits.
        int memory_mib = 4096;
        int disk_mib = 512;
        std::vector<fs::path> tools{};   // Folders that the compilers need, beyond the usual ones.
        std::vector<fs::path> hidden{};  // Kept out of sight even if they lie among the tools.
    };

    // Throws Error, with the remedy, if this machine allows no sandbox.
    explicit Confinement(Options options);

    // Throws Error if the machine, and not the command, is to blame for how it ended.
    Outcome run(Command command, const fs::path& writable, const std::vector<fs::path>& readable) const;

private:
    Outcome run_confined(Command command, const fs::path& writable,
                         const std::vector<fs::path>& readable) const;
    void probe();

    Options options_;
    Arguments isolation_;  // bubblewrap, and the flags that do not depend on the command.
};

// On PATH, or where `make` puts it.
std::optional<fs::path> find_bubblewrap();

// A sentence on how to get it.
std::string bubblewrap_advice();

}  // namespace warpbook::grader
