// A GPU's ceilings, and how a timing stands to them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "report/record/channel.hpp"

namespace warpbook::report {

// What can limit a piece of work. The link is the one between host and device.
enum class Resource { memory, fp32, tensor, link };

inline constexpr std::array all_resources{Resource::memory, Resource::fp32, Resource::tensor, Resource::link};

// The public spelling, as in JSON: "fp32".
std::string_view name_of(Resource resource);
std::optional<Resource> resource_named(std::string_view name);

// As it reads in a table: "FP32".
std::string title_of(Resource resource);

// Whether its rates are in FLOP/s, and not in bytes a second.
bool is_arithmetic(Resource resource);

std::string rate_text(double rate, Resource resource);

// The timing's bytes or operations a second, whichever the resource deals in.
double rate_on(Resource resource, const Timing& timing);

// A rate for each resource; 0 where it is not known.
class Rates {
public:
    double& operator[](Resource resource) { return rates_.at(static_cast<std::size_t>(resource)); }
    double operator[](Resource resource) const { return rates_.at(static_cast<std::size_t>(resource)); }

private:
    std::array<double, all_resources.size()> rates_{};
};

struct Card {
    std::string name{};
    std::string driver{};   // "580.65.06"; "for CUDA 13.0" where only that is known.
    std::string toolkit{};  // "13.0"
    Rates ceilings{};       // Measured.
    Rates limits{};         // Worked out from the device's attributes.
};

struct Load {
    Resource resource = Resource::memory;
    double share = 0;  // The timing's rate over the card's.
};

// The resource that a timing uses the greatest share of: memory, or else FP32 arithmetic or the resource that
// its exercise has `declared`. Nothing if the timing counts no work, or the rates are not known.
std::optional<Load> heaviest_load(const Timing& timing, std::optional<Resource> declared, const Rates& rates);

// The resource whose limit a timing on the GPU is above, which means that the timing is wrong.
std::optional<Resource> limit_exceeded(const Timing& timing, std::optional<Resource> declared,
                                       const Card& card);

// The timing's speed, in the unit of the ceiling that binds it.
std::string speed_text(const Timing& timing, std::optional<Resource> declared, const Card& card);

}  // namespace warpbook::report
