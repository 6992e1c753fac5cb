// Which of an answer's steps must come after which.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "simulator/interface/activity.hpp"

namespace warpbook::harness {

using simulator::is_transfer;
using simulator::is_work;
using simulator::Step;

class StepOrder {
public:
    struct Link {
        std::size_t from = 0;  // Always an earlier step.
        Step::Cause cause = Step::Cause::same_stream;
    };

    explicit StepOrder(std::span<const Step> all);

    // The chosen steps, and all that must come after one of them, or before one.
    std::vector<bool> with_later(std::vector<bool> chosen) const;
    std::vector<bool> with_earlier(std::vector<bool> chosen) const;
    std::vector<bool> only(std::size_t step) const;

    template <typename Test>
    std::vector<bool> where(const Test& test) const {
        std::vector<bool> chosen;
        for (const Step& step : steps) chosen.push_back(test(step));
        return chosen;
    }

    std::span<const Step> steps;
    std::vector<std::vector<Link>> links;  // For each step, those that it waits for directly.
};

}  // namespace warpbook::harness
