// Tells what a card could not do from what an answer got wrong.
#pragma once

#include <optional>
#include <string>

#include "report/record/finding.hpp"
#include "toolchain/gpu.hpp"

namespace warpbook::judge {

// For a finding of the GPU run, of an answer that the simulator has passed: why the card is to blame, if it
// is.
std::optional<std::string> card_limit_behind(const report::Finding& finding, const toolchain::Gpu& gpu);

}  // namespace warpbook::judge
