// Measurements as Markdown tables. Each throws Missing rather than come out empty.
#pragma once

#include <string>
#include <vector>

#include "authoring/figures/measurements.hpp"

namespace warpbook::figures {

// A line for each version, on its headline workload.
std::string solutions_table(const Measurements& data, const std::vector<const report::Version*>& versions,
                            bool show_transfers);

// A line for each timing of one version.
std::string rows_table(const Measurements& data, const report::Version& version);

// A line for each workload, and a column for each label.
std::string sweep_table(const report::Version& version);

// Every target in the book, measured or not.
std::string targets_table(const Measurements& data);

// The best version of every exercise whose check counts its work, against the ceiling that binds it.
std::string loads_table(const Measurements& data);

std::string ceilings_table(const Measurements& data);

}  // namespace warpbook::figures
