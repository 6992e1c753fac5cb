#include "judge/card_limits.hpp"

#include <array>

#include "base/strings.hpp"

namespace warpbook::judge {
namespace {

// By the name of CUDA's error, which a finding quotes whether the harness, CUDA_CHECK or a check met it.
struct CardLimit {
    const char* error;
    bool old_cards_only;  // On a card that has all that the simulated one has, the error is the answer's.
    const char* explanation;
};

constexpr const char* lacks_feature = "It lacks something that this answer uses";
constexpr const char* lacks_room = "It has less room for a launch than the simulated card";

constexpr auto card_limits = std::to_array<CardLimit>({
    {"cudaErrorLaunchTimeout", false, "It drives a display, and its watchdog stopped a long kernel"},
    {"cudaErrorNotSupported", false, lacks_feature},
    {"cudaErrorNoKernelImageForDevice", false, "This CUDA Toolkit makes no code for one of the cards"},
    {"cudaErrorUnsupportedPtxVersion", false, "Its driver is older than the CUDA Toolkit"},
    {"cudaErrorMemoryAllocation", true, "It has too little free memory"},
    {"cudaErrorInvalidValue", true, lacks_feature},
    {"cudaErrorInvalidDevice", true, lacks_feature},
    {"cudaErrorLaunchOutOfResources", true, lacks_room},
    {"cudaErrorCooperativeLaunchTooLarge", true, lacks_room},
});

}  // namespace

std::optional<std::string> card_limit_behind(const report::Finding& finding, const toolchain::Gpu& gpu) {
    for (const CardLimit& limit : card_limits) {
        if (contains(finding.message, limit.error) && (gpu.is_old() || !limit.old_cards_only))
            return std::string(limit.explanation) + " (" + limit.error + ").";
    }
    if (gpu.is_old() && finding.kind() == report::Kind::timeout) return "It is too slow for the timed sizes.";
    return std::nullopt;
}

}  // namespace warpbook::judge
