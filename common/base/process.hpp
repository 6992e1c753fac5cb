// Child processes: started from an argument vector, watched, limited, and never left behind.
#pragma once

#include <csignal>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "base/files.hpp"
#include "base/output.hpp"

namespace warpbook {

using Arguments = std::vector<std::string>;

inline void append(Arguments& arguments, const Arguments& more) {
    arguments.insert(arguments.end(), more.begin(), more.end());
}

// Of this process's environment; empty if it is not set.
std::string variable(const char* name);

// Zero means none. At a time limit the process gets SIGXCPU, and SIGKILL two seconds later.
struct Limits {
    int cpu_seconds = 0;
    int wall_seconds = 0;
    std::int64_t output_bytes = 0;
    int cores = 1;  // The process may raise its own limit on CPU time to so many times that.
};

inline constexpr int passed_descriptor_number = 201;

struct Command {
    Arguments arguments{};
    // Changes to this process's environment; an empty value removes the variable.
    std::vector<std::pair<std::string, std::string>> environment{};
    bool inherits_environment = true;  // Otherwise it has `environment` alone.
    fs::path folder{};                 // Where it runs; empty for here.
    Limits limits{};
    bool with_channel = false;
    bool uses_gpu = false;       // For whoever confines it.
    int passed_descriptor = -1;  // One of ours, which it gets as `passed_descriptor_number`.
    // It shares our input, output and terminal. Otherwise it has no input, and its output is captured.
    bool in_foreground = false;
    std::size_t kept_bytes = std::size_t{16} << 20;  // Of the output.
    std::stop_token stop{};
    bool despite_interrupt = false;  // It clears up after one.
    // After Ctrl-C it gets a moment to end, and there is an outcome instead of an exception.
    bool outlasts_ctrl_c = false;
};

struct Outcome {
    enum class Limit { none, cpu, wall, output, resource };

    int exit_code = 0;  // 128 + N after signal N.
    int signal = 0;
    Limit exceeded = Limit::none;
    std::string excess{};  // For `resource`: "more than 64 processes"
    Output output{};       // Standard output and standard error together.
    std::string channel{};
    bool was_interrupted = false;

    // As the system does when the machine runs out of memory.
    bool was_killed_from_outside() const {
        return signal == SIGKILL && exceeded == Limit::none && !was_interrupted;
    }
};

// Safe from several threads. Throws Error if the program cannot be started, and Interrupted.
Outcome run_process(const Command& command);

}  // namespace warpbook
