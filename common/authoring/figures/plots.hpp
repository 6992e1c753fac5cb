// The plots in docs/figures.
#pragma once

#include <string>
#include <vector>

#include "authoring/figures/measurements.hpp"

namespace warpbook::figures {

struct Plot {
    std::string name{};  // "roofline"
    std::string svg{};
    std::string missing{};  // Why it only says that it is not yet measured; or empty.
};

std::vector<Plot> draw_plots(const Measurements& data);

}  // namespace warpbook::figures
