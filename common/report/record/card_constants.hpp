// A card, as the estimate of GPU time knows it: what `warpbook calibrate` measures, and a card file holds.
// docs/estimates.md says what each constant means.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpbook::report {

struct CardConstants {
    std::string name{};

    // What the device says of itself.
    double compute_capability = 0;  // 90 for 9.0.
    double multiprocessors = 0;
    double threads_per_multiprocessor = 0;
    double blocks_per_multiprocessor = 0;
    double shared_bytes_per_multiprocessor = 0;
    double memory_bytes = 0;
    double memory_bus_bits = 0;
    double memory_clock_mhz = 0;
    double l2_bytes = 0;

    double clock_mhz = 0;
    // Threads' operations in a cycle of one multiprocessor.
    double fp32_lanes = 0;
    double integer_lanes = 0;
    double fp64_lanes = 0;
    double special_lanes = 0;
    double tensor_lanes = 0;

    double memory_read_gb_s = 0;
    double memory_copy_gb_s = 0;
    double scattered_reads_per_ns = 0;
    double scattered_writes_per_ns = 0;
    double l2_usable_bytes = 0;
    double l2_read_gb_s = 0;
    double l2_write_gb_s = 0;
    double l2_reads_per_ns = 0;
    double l2_writes_per_ns = 0;

    double shared_latency_cycles = 0;
    double l1_latency_cycles = 0;
    double l2_latency_cycles = 0;
    double memory_latency_cycles = 0;

    double atomic_ns = 0;
    double float_atomic_ns = 0;
    double shared_retry_cycles = 0;

    double block_interval_cycles = 0;
    double block_overhead_cycles = 0;
    double kernel_us = 0;
    double graph_kernel_us = 0;
    double event_us = 0;
    double call_us = 0;
    double wait_us = 0;
    double copy_us = 0;
    double allocation_us = 0;

    double pinned_gb_s = 0;
    double pageable_upload_gb_s = 0;
    double pageable_download_gb_s = 0;
    double managed_gb_s = 0;

    double cublas_fp32_tflops = 0;
    double cublas_fp64_tflops = 0;
    double cublas_fp16_tflops = 0;
};

std::string card_file_text(const CardConstants& card);

// Throws Error, which names what is wrong.
CardConstants read_card_constants(std::string_view text);

// The text of "h100" or "h200".
std::optional<std::string_view> built_in_card(std::string_view name);
inline constexpr const char* default_card = "h100";

}  // namespace warpbook::report
