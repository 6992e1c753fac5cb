// Chooses, for each part of a run's diagram, the case that shows it best.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "report/record/diagram.hpp"
#include "simulator/interface/activity.hpp"

namespace warpbook::harness {

class DiagramCollector {
public:
    // A case of a higher rank displaces any of a lower one, even if it has nothing to show.
    enum class Rank : std::uint8_t { ordinary, observed, broke_a_rule, failed, was_stopped };

    explicit DiagramCollector(bool optimised) { diagram_.costs.optimised = optimised; }

    void consider(const simulator::Activity& activity, const std::string& input, Rank rank);
    void add_wrong_cells(report::CellMap map) { diagram_.wrong_cells = std::move(map); }

    const report::Diagram& diagram() const { return diagram_; }

private:
    struct Best {
        Rank rank = Rank::ordinary;
        double merit = 0;

        bool yields_to(Rank other_rank, double other_merit);
    };

    report::Diagram diagram_;
    Best threads_;
    Best costs_;
    Best streams_;
    Best stepping_;
};

}  // namespace warpbook::harness
