// Every file of the book that holds measured figures, as it should be.
#pragma once

#include <string>
#include <vector>

#include "authoring/figures/measurements.hpp"

namespace warpbook::figures {

inline constexpr const char* data_file = "docs/measurements.json";

struct Pages {
    struct File {
        fs::path path{};
        std::string text{};
    };

    std::vector<File> stale{};           // Those that now hold something else.
    std::vector<std::string> missing{};  // What is shown as not yet measured, and why.
};

// The runs in these files as one; a later file's exercises replace an earlier one's. Throws Error.
report::BenchRun read_runs(const std::vector<fs::path>& files);

// README.md, the pages and plots in docs/, and the lessons. Throws Error.
Pages make_pages(const Measurements& data);

}  // namespace warpbook::figures
