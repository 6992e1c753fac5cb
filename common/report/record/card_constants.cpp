#include "report/record/card_constants.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "report/record/cards/cards.hpp"

namespace warpbook::report {
namespace {

constexpr const char* card_format = "warpbook-card 1";

struct CardField {
    const char* key;
    double CardConstants::*member;
    double least = 1e-3;
    double most = 1e6;
};

constexpr CardField card_fields[] = {
    {"compute_capability", &CardConstants::compute_capability, 50, 1000},
    {"multiprocessors", &CardConstants::multiprocessors, 1, 4096},
    {"threads_per_multiprocessor", &CardConstants::threads_per_multiprocessor, 1024, 8192},
    {"blocks_per_multiprocessor", &CardConstants::blocks_per_multiprocessor, 1, 256},
    {"shared_bytes_per_multiprocessor", &CardConstants::shared_bytes_per_multiprocessor, 49 << 10, 4 << 20},
    {"memory_bytes", &CardConstants::memory_bytes, 1e8, 1e13},
    {"memory_bus_bits", &CardConstants::memory_bus_bits},
    {"memory_clock_mhz", &CardConstants::memory_clock_mhz},
    {"l2_bytes", &CardConstants::l2_bytes, 1e4, 2e9},
    {"clock_mhz", &CardConstants::clock_mhz},
    {"fp32_lanes", &CardConstants::fp32_lanes},
    {"integer_lanes", &CardConstants::integer_lanes},
    {"fp64_lanes", &CardConstants::fp64_lanes},
    {"special_lanes", &CardConstants::special_lanes},
    {"tensor_lanes", &CardConstants::tensor_lanes},
    {"memory_read_gb_s", &CardConstants::memory_read_gb_s},
    {"memory_copy_gb_s", &CardConstants::memory_copy_gb_s},
    {"scattered_reads_per_ns", &CardConstants::scattered_reads_per_ns},
    {"scattered_writes_per_ns", &CardConstants::scattered_writes_per_ns},
    {"l2_usable_bytes", &CardConstants::l2_usable_bytes, 1e4, 2e9},
    {"l2_read_gb_s", &CardConstants::l2_read_gb_s},
    {"l2_write_gb_s", &CardConstants::l2_write_gb_s},
    {"l2_reads_per_ns", &CardConstants::l2_reads_per_ns},
    {"l2_writes_per_ns", &CardConstants::l2_writes_per_ns},
    {"shared_latency_cycles", &CardConstants::shared_latency_cycles},
    {"l1_latency_cycles", &CardConstants::l1_latency_cycles},
    {"l2_latency_cycles", &CardConstants::l2_latency_cycles},
    {"memory_latency_cycles", &CardConstants::memory_latency_cycles},
    {"atomic_ns", &CardConstants::atomic_ns},
    {"float_atomic_ns", &CardConstants::float_atomic_ns},
    {"shared_retry_cycles", &CardConstants::shared_retry_cycles},
    {"block_interval_cycles", &CardConstants::block_interval_cycles},
    {"block_overhead_cycles", &CardConstants::block_overhead_cycles},
    {"kernel_us", &CardConstants::kernel_us},
    {"graph_kernel_us", &CardConstants::graph_kernel_us},
    {"event_us", &CardConstants::event_us},
    {"call_us", &CardConstants::call_us},
    {"wait_us", &CardConstants::wait_us},
    {"copy_us", &CardConstants::copy_us},
    {"allocation_us", &CardConstants::allocation_us},
    {"pinned_gb_s", &CardConstants::pinned_gb_s},
    {"pageable_upload_gb_s", &CardConstants::pageable_upload_gb_s},
    {"pageable_download_gb_s", &CardConstants::pageable_download_gb_s},
    {"managed_gb_s", &CardConstants::managed_gb_s},
    {"cublas_fp32_tflops", &CardConstants::cublas_fp32_tflops},
    {"cublas_fp64_tflops", &CardConstants::cublas_fp64_tflops},
    {"cublas_fp16_tflops", &CardConstants::cublas_fp16_tflops},
};

// No measurement is good to more than four digits.
nlohmann::ordered_json written(double value) {
    if (value >= 1000 || value == std::round(value)) return std::llround(value);
    const double scale = std::pow(10, 3 - std::floor(std::log10(value)));
    return std::round(value * scale) / scale;
}

}  // namespace

std::string card_file_text(const CardConstants& card) {
    nlohmann::ordered_json object{{"format", card_format}, {"name", card.name}};
    for (const CardField& field : card_fields) object[field.key] = written(card.*field.member);
    return object.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

CardConstants read_card_constants(std::string_view text) {
    nlohmann::json object;
    try {
        object = nlohmann::json::parse(text, nullptr, true, true);
    } catch (const nlohmann::json::exception& error) {
        const std::string said = error.what();
        throw Error("It is not JSON: " + said.substr(said.find(']') + 2, 200) + ".");
    }
    if (!object.is_object() || object["format"] != card_format)
        throw Error(std::string(R"(It lacks "format": ")") + card_format + "\".");
    if (!object["name"].is_string()) throw Error("It lacks the card's \"name\".");
    CardConstants card{object["name"].get<std::string>()};
    if (card.name.size() > 200) throw Error("The card's \"name\" is longer than 200 bytes.");
    for (const CardField& field : card_fields) {
        const nlohmann::json& value = object[field.key];
        if (!value.is_number() || value < field.least || value > field.most) {
            throw Error('"' + std::string(field.key) + "\" must be a number from " +
                        written(field.least).dump() + " to " + written(field.most).dump() + ".");
        }
        card.*field.member = value.get<double>();
    }
    for (const auto& [key, value] : object.items()) {
        if (key != "format" && key != "name" && std::ranges::count(card_fields, key, &CardField::key) == 0)
            throw Error("A card has no constant \"" + key.substr(0, 60) + "\".");
    }
    return card;
}

std::optional<std::string_view> built_in_card(std::string_view name) {
    if (name == "h100") return cards::h100;
    if (name == "h200") return cards::h200;
    return std::nullopt;
}

}  // namespace warpbook::report
