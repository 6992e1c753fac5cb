// Whether this machine has a GPU that Warpbook can use.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpbook::toolchain {

inline constexpr int simulated_architecture = 80;
inline constexpr int hopper_architecture = 90;

struct Gpu {
    enum class State { absent, unusable, usable };

    State state = State::absent;
    std::string name{};
    int architecture = 0;              // Compute capability 9.0 is 90.
    std::vector<int> architectures{};  // Of all the cards that can be seen, each once.
    int driver_version = 0;            // The newest CUDA that the driver runs: 12040 is 12.4.
    std::int64_t memory_bytes = 0;
    std::string problem{};  // Unless usable: whole sentences on why, and what would help.

    bool usable() const { return state == State::usable; }

    // Whether a card may lack something that the simulated one has.
    bool is_old() const { return !architectures.empty() && architectures.front() < simulated_architecture; }
};

// Asks the driver, in a child process. That takes milliseconds without a driver and up to seconds with one.
Gpu find_gpu();

}  // namespace warpbook::toolchain
