#include "report/record/card.hpp"

#include "report/record/quantities.hpp"

namespace warpbook::report {

std::string_view name_of(Resource resource) {
    constexpr std::array<std::string_view, all_resources.size()> names{"memory", "fp32", "tensor", "link"};
    return names.at(static_cast<std::size_t>(resource));
}

std::optional<Resource> resource_named(std::string_view name) {
    for (const Resource resource : all_resources) {
        if (name_of(resource) == name) return resource;
    }
    return std::nullopt;
}

std::string title_of(Resource resource) {
    return resource == Resource::fp32 ? "FP32" : std::string(name_of(resource));
}

bool is_arithmetic(Resource resource) {
    return resource == Resource::fp32 || resource == Resource::tensor;
}

std::string rate_text(double rate, Resource resource) {
    return is_arithmetic(resource) ? flop_rate_text(rate) : bandwidth_text(rate);
}

double rate_on(Resource resource, const Timing& timing) {
    const double work = is_arithmetic(resource) ? timing.flops : timing.bytes;
    return timing.median_ms > 0 ? work / timing.median_ms * 1e3 : 0;
}

std::optional<Load> heaviest_load(const Timing& timing, std::optional<Resource> declared,
                                  const Rates& rates) {
    std::optional<Load> heaviest;
    for (const Resource resource : {Resource::memory, declared.value_or(Resource::fp32)}) {
        const double share = rates[resource] > 0 ? rate_on(resource, timing) / rates[resource] : 0;
        if (share > (heaviest ? heaviest->share : 0)) heaviest = {resource, share};
    }
    return heaviest;
}

std::optional<Resource> limit_exceeded(const Timing& timing, std::optional<Resource> declared,
                                       const Card& card) {
    if (timing.role == Timing::Role::cpu_reference) return std::nullopt;
    const std::optional<Load> load = heaviest_load(timing, declared, card.limits);
    return load && load->share > 1 ? std::optional(load->resource) : std::nullopt;
}

std::string speed_text(const Timing& timing, std::optional<Resource> declared, const Card& card) {
    const std::optional<Load> load = heaviest_load(timing, declared, card.ceilings);
    return speed_text(timing, load ? is_arithmetic(load->resource) : timing.flops > 0);
}

}  // namespace warpbook::report
