// Measures the card's ceilings, by running harness/timing/card on it.
#pragma once

#include "report/record/card.hpp"
#include "toolchain/gpu.hpp"
#include "toolchain/toolchain.hpp"

namespace warpbook::judge {

struct CardMeasurement {
    report::Card card{};
    std::string problem{};  // Why ceilings are missing, if any are.
};

// Takes its turn on the GPU, as an answer does.
CardMeasurement measure_card(const toolchain::Toolchain& toolchain, const toolchain::Gpu& gpu);

}  // namespace warpbook::judge
