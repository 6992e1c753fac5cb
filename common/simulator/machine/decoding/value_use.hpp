// Where the value that a load or an atomic returns can go, as far as the kernel's code shows.
#pragma once

#include "simulator/machine/decoding/program.hpp"

namespace warpbook::simulator::machine {

// Each is true if it holds for the value, or for anything computed from it, on some path.
struct ValueUse {
    bool lost = false;  // It goes where it cannot be followed, so the rest is incomplete.

    bool decides = false;    // A branch.
    bool waits = false;      // It decides whether a loop goes on.
    bool addresses = false;  // It says where an access goes.
    bool shared = false;     // It is stored in shared memory, and has been followed from there.
    bool stored = false;     // In global memory, or it is printed.
    // It decides whether, or which, other data is written. Raising one flag for all threads does not count.
    bool steers = false;

    bool tries_bound = false;  // It decides whether to run an atomicMax or its like.
    bool tries_swap = false;   // The same for an exchange or a compare-and-swap.
    bool expected = false;     // A compare-and-swap compares with it.
    bool answered = false;     // The result of such an atomic is used.

    bool is_used() const { return lost || decides || addresses || shared || stored || expected; }
};

ValueUse follow_value(const Program& program, Site site);

}  // namespace warpbook::simulator::machine
