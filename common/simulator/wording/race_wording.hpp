// Puts a race into words: both threads, both lines, and what would order them.
#pragma once

#include "simulator/detectors/inquiry.hpp"

namespace warpbook::simulator::detectors {

struct Race {
    struct Party {
        machine::Thread thread{};
        machine::Site site = 0;
        Direction direction = Direction::load;
        machine::Strength strength = machine::Strength::plain;
        Via via = Via::registers;
        bool awaited = false;  // An asynchronous copy that its thread has waited for.
    };

    Party earlier{};  // As the simulator happened to run them.
    Party later{};
    machine::Place place{};
    int bytes = 0;
    bool is_update = false;  // Both threads read the value and write it back.
};

inline constexpr const char* refill_advice =
    "If the copy refills a buffer that is still in use, a __syncthreads() belongs between the last use and "
    "the "
    "copy. If its data is what the other thread needs, each thread must wait for its copies, and then pass a "
    "__syncthreads().";

// A thread, or for a tile its warp.
std::string party_name(const Inquiry& inquiry, machine::Thread thread, Via via);

report::Finding explain_race(const Inquiry& inquiry, const Race& race);

}  // namespace warpbook::simulator::detectors
