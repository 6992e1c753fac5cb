// What some work asks of each part of a GPU.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace warpbook::simulator::estimate {

enum class Quantity : std::uint8_t {
    // Machine instructions, by warps: all of them, and then those of each pipe.
    instructions,
    fp32,
    integer_products,  // They take half of the FP32 pipe.
    integer_logic,
    fp64,
    special,
    tensor,  // Multiply-adds on halves, or what takes as long.
    flops,   // By threads. They take no time of their own.

    wavefronts,  // Passes through the L1 cache, of which shared memory is a part.
    constant_cycles,
    l2_reads,  // Requests, each for sectors of one line.
    l2_read_sectors,
    l2_writes,
    l2_write_sectors,
    dram_read_bytes,
    dram_write_bytes,
    dram_reads,  // Separate places, each of up to 256 bytes.
    dram_writes,
    link_bytes,
    migrated_bytes,  // Of managed memory, by page faults.
    queueing_ns,     // By atomics, at the address where the queue is longest.

    // Of warps, if each had a multiprocessor to itself.
    busy_cycles,
    stall_cycles,
    count
};

inline constexpr std::array dram_quantities{Quantity::dram_read_bytes, Quantity::dram_write_bytes,
                                            Quantity::dram_reads, Quantity::dram_writes};

class Demand {
public:
    double& operator[](Quantity quantity) { return amounts_[static_cast<std::size_t>(quantity)]; }
    double operator[](Quantity quantity) const { return amounts_[static_cast<std::size_t>(quantity)]; }

    Demand& operator+=(const Demand& other) {
        for (std::size_t at = 0; at < amounts_.size(); ++at) amounts_[at] += other.amounts_[at];
        return *this;
    }
    // No amount falls below zero.
    friend Demand operator-(Demand one, const Demand& other) {
        for (std::size_t at = 0; at < one.amounts_.size(); ++at)
            one.amounts_[at] = std::max(one.amounts_[at] - other.amounts_[at], 0.0);
        return one;
    }
    friend Demand operator*(Demand demand, double factor) {
        for (double& amount : demand.amounts_) amount *= factor;
        return demand;
    }

    Demand only(std::span<const Quantity> quantities) const {
        Demand part;
        for (const Quantity quantity : quantities) part[quantity] = (*this)[quantity];
        return part;
    }

private:
    std::array<double, static_cast<std::size_t>(Quantity::count)> amounts_{};
};

}  // namespace warpbook::simulator::estimate
