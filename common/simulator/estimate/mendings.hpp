// Ways in which a kernel could ask for less. Each says which lines are concerned, and what would be left.
#pragma once

#include <functional>

#include "simulator/estimate/l2_cache.hpp"

namespace warpbook::simulator::estimate {

struct Mending {
    struct Line {
        report::Advice::Topic topic{};
        report::Position where{};
        std::string text{};
        double weight = 0;  // Among the lines of this mending.
    };

    Load load{};
    std::vector<Line> lines{};
    double least_gain = 1.08;  // Less is within the model's error.

    // Of several texts for one line, the first is kept.
    void add(Line line);
};

struct Launched {
    const Workload& workload;
    const CachedLoad& cached;
    const report::CardConstants& card;
    report::Position where{};
    std::function<report::Position(machine::Site)> line_of{};
};

// memory_mendings.cpp
std::vector<Mending> mend_memory(const Launched& launch);
// arithmetic_mendings.cpp
std::vector<Mending> mend_arithmetic(const Launched& launch);
// shape_mendings.cpp
std::vector<Mending> mend_shape(const Launched& launch);
// The same work, in enough blocks to fill the card.
Load spread_out(Load load, const report::CardConstants& card);

// advice.cpp: those mendings that pay, the best first.
std::vector<report::Advice> advice_for(const Launched& launch);

}  // namespace warpbook::simulator::estimate
