// The simulated address space. Every buffer lies far from all others, so an address says which buffer it
// was meant for even when it misses it, and no device address can be read by the host.
#pragma once

#include <cstdint>

namespace warpbook::simulator::machine::addresses {

// Device allocations: each in the middle of 256 GiB of its own, which is never reused.
inline constexpr std::uint64_t device_start = 1ULL << 48;
inline constexpr std::uint64_t device_end = 1ULL << 60;
inline constexpr int device_slot_bits = 38;

constexpr bool is_device(std::uint64_t address) {
    return address >= device_start && address < device_end;
}
constexpr std::uint64_t of_device_slot(std::uint64_t slot) {
    return device_start + (slot << device_slot_bits) + (1ULL << (device_slot_bits - 1));
}
constexpr std::uint64_t device_slot(std::uint64_t address) {
    return (address - device_start) >> device_slot_bits;
}

// Device functions, for calls through pointers.
inline constexpr std::uint64_t function_start = 1ULL << 60;

// Shared memory has 32-bit addresses of its own, 16 MiB for each array; a generic address adds the window.
// After a block's own arrays come those of each block of its cluster, by rank.
inline constexpr std::uint64_t shared_window = 1ULL << 61;
inline constexpr std::uint32_t shared_slots = 255;

constexpr bool is_shared(std::uint64_t address) {
    return address >> 32 == shared_window >> 32;
}
constexpr std::uint32_t of_shared_slot(std::uint32_t slot) {
    return ((slot + 1) << 24) + (1U << 23);
}
constexpr std::uint32_t shared_slot(std::uint64_t address) {
    return (static_cast<std::uint32_t>(address) >> 24) - 1;
}

// A local address holds the depth of the call, the number of the variable in that function, and an offset.
inline constexpr std::uint64_t local_start = 1ULL << 62;
inline constexpr std::uint32_t local_bias = 1U << 31;
inline constexpr std::uint32_t local_variables = 1U << 16;
inline constexpr std::uint32_t deepest_call = 2048;

constexpr bool is_local(std::uint64_t address) {
    return address >> 60 == local_start >> 60;
}
constexpr std::uint64_t of_local(std::uint64_t depth, std::uint64_t variable, std::uint32_t offset) {
    return local_start | depth << 48 | variable << 32 | (local_bias + offset);
}
constexpr std::uint32_t local_depth(std::uint64_t address) {
    return (address >> 48) & 0xFFF;
}
constexpr std::uint32_t local_variable(std::uint64_t address) {
    return (address >> 32) & 0xFFFF;
}

}  // namespace warpbook::simulator::machine::addresses
