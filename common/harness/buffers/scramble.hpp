// The source of all randomness in inputs: the same on every machine and with every standard library.
#pragma once

#include <cstdint>

namespace warpbook::harness {

// SplitMix64's output function: consecutive numbers give unrelated results.
constexpr std::uint64_t scramble(std::uint64_t number) {
    number = (number + 1) * 0x9E3779B97F4A7C15;
    number = (number ^ (number >> 30)) * 0xBF58476D1CE4E5B9;
    number = (number ^ (number >> 27)) * 0x94D049BB133111EB;
    return number ^ (number >> 31);
}

}  // namespace warpbook::harness
