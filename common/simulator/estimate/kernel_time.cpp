#include "simulator/estimate/kernel_time.hpp"

#include <cmath>

#include "simulator/estimate/requests.hpp"

namespace warpbook::simulator::estimate {
namespace {

using enum Quantity;
using report::Bound;
using report::CardConstants;

constexpr double instructions_per_cycle = 4;
constexpr double sectors_read_per_cycle = 2;  // Between one multiprocessor and the L2 cache.
constexpr double sectors_written_per_cycle = 1;

// The slowest decides, but two that are about as slow get in each other's way.
double together(std::initializer_list<double> times, double exponent) {
    double sum = 0;
    for (const double time : times) sum += std::pow(time, exponent);
    return std::pow(sum, 1 / exponent);
}

}  // namespace

double l2_seconds(const Demand& demand, const CardConstants& card) {
    const double reading = std::max(demand[l2_reads] / card.l2_reads_per_ns,
                                    demand[l2_read_sectors] * sector_bytes / card.l2_read_gb_s);
    const double writing = std::max(demand[l2_writes] / card.l2_writes_per_ns,
                                    demand[l2_write_sectors] * sector_bytes / card.l2_write_gb_s);
    return std::hypot(reading, writing) * 1e-9;
}

double dram_seconds(const Demand& demand, const CardConstants& card) {
    const double read = demand[dram_read_bytes];
    const double written = demand[dram_write_bytes];
    // Turning from reads to writes and back costs time, which a copy's rate includes.
    const double mixed = 2 * std::min(read, written);
    const double streaming = mixed / card.memory_copy_gb_s + (read + written - mixed) / card.memory_read_gb_s;
    const double scattered =
        demand[dram_reads] / card.scattered_reads_per_ns + demand[dram_writes] / card.scattered_writes_per_ns;
    // A place that is used whole costs nothing beyond its bytes.
    const double places = demand[dram_reads] + demand[dram_writes];
    const double unused =
        places > 0 ? std::clamp(1.5 - 1.5 * (read + written) / (places * piece_bytes), 0.0, 1.0) : 0;
    return std::max(streaming, scattered * unused) * 1e-9;
}

KernelTime time_of(const Load& load, const CardConstants& card) {
    const Demand& demand = load.demand;
    const Occupancy& occupancy = load.occupancy;
    const double cycle = 1e-6 / card.clock_mhz;
    // The multiprocessor with the most blocks decides.
    const double blocks_each = std::ceil(occupancy.blocks / card.multiprocessors);
    const double per_cycle = cycle * blocks_each / occupancy.blocks;
    const auto pipe = [&](double warp_instructions, double lanes) {
        return per_cycle * warp_instructions * machine::warp_size / lanes;
    };

    KernelTime time;
    time[Bound::issue] = per_cycle * demand[instructions] / instructions_per_cycle;
    time[Bound::fp32] = pipe(demand[fp32] + demand[integer_products], card.fp32_lanes);
    time[Bound::integer] =
        pipe(std::max(demand[integer_products], demand[integer_logic]), card.integer_lanes);
    time[Bound::fp64] = pipe(demand[fp64], card.fp64_lanes);
    time[Bound::special] = pipe(demand[special], card.special_lanes);
    time[Bound::tensor] = per_cycle * demand[tensor] / card.tensor_lanes;
    time[Bound::l1] = per_cycle * demand[wavefronts];
    time[Bound::constant] = per_cycle * demand[constant_cycles];
    time[Bound::l2] = std::max({l2_seconds(demand, card), per_cycle * demand[l2_reads],
                                per_cycle * demand[l2_read_sectors] / sectors_read_per_cycle,
                                per_cycle * demand[l2_write_sectors] / sectors_written_per_cycle});
    time[Bound::dram] = dram_seconds(demand, card);
    time[Bound::link] =
        (demand[link_bytes] / card.pinned_gb_s + demand[migrated_bytes] / card.managed_gb_s) * 1e-9;
    time[Bound::atomics] = demand[queueing_ns] * 1e-9;
    time[Bound::blocks] = blocks_each * card.block_interval_cycles * cycle;

    const double warp_cycles = demand[busy_cycles] + demand[stall_cycles];
    const double waves = std::ceil(blocks_each / occupancy.resident_blocks);
    const double block_cycles = load.mean_block_share * warp_cycles;
    time[Bound::latency] = cycle * std::max(waves * block_cycles + (waves - 1) * card.block_overhead_cycles,
                                            load.longest_block_share * warp_cycles);
    const double stalled = time[Bound::latency] - cycle * waves * load.mean_block_share * demand[busy_cycles];

    const double pipes = std::max({time[Bound::fp32], time[Bound::integer], time[Bound::issue]});
    const double compute = together({pipes, time[Bound::fp64], time[Bound::special], time[Bound::tensor]}, 4);
    const double memory =
        std::max({time[Bound::l2], time[Bound::dram], time[Bound::link], time[Bound::atomics]});
    const double busy = together({compute, time[Bound::l1], time[Bound::constant], memory}, 4);
    time.seconds = std::max({together({busy, stalled}, 2), time[Bound::latency], time[Bound::blocks]});

    const double filled = occupancy.blocks / (card.multiprocessors * occupancy.resident_blocks);
    const double spread_out = busy * std::min(occupancy.blocks / card.multiprocessors, 1.0);
    time.exclusive_seconds = std::min(std::max({time.seconds * filled, spread_out, memory}), time.seconds);
    return time;
}

CardConstants cut_down(CardConstants card, double multiprocessors) {
    const double share = multiprocessors / card.multiprocessors;
    for (double* amount :
         {&card.multiprocessors, &card.memory_read_gb_s, &card.memory_copy_gb_s, &card.scattered_reads_per_ns,
          &card.scattered_writes_per_ns, &card.l2_usable_bytes, &card.l2_read_gb_s, &card.l2_write_gb_s,
          &card.l2_reads_per_ns, &card.l2_writes_per_ns, &card.cublas_fp32_tflops, &card.cublas_fp64_tflops,
          &card.cublas_fp16_tflops})
        *amount *= share;
    card.multiprocessors = multiprocessors;
    return card;
}

}  // namespace warpbook::simulator::estimate
