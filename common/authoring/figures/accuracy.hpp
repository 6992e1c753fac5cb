// Estimated times beside measured ones, for docs/estimates.md.
#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"

namespace warpbook::figures {

inline constexpr const char* accuracy_file = "docs/estimates.json";

struct Comparison {
    std::string name{};
    double measured_ms = 0;
    double estimated_ms = 0;

    double error() const { return estimated_ms / measured_ms - 1; }
};

struct Accuracy {
    std::string machine{};
    std::vector<Comparison> book{};
    std::vector<Comparison> ordinary{};
};

// The files are those of common/simulator/estimate/validation/compare.sh. Throws Error.
Accuracy gather_accuracy(const fs::path& folder);

std::string accuracy_json(const Accuracy& accuracy);
// Throws NotMeasured if the book has no such file.
Accuracy read_accuracy(const fs::path& book);

std::string accuracy_table(const Accuracy& accuracy);
std::string worst_estimates_table(const Accuracy& accuracy);
std::string accuracy_plot(const Accuracy& accuracy);

}  // namespace warpbook::figures
