#include "simulator/detectors/detector.hpp"

#include <doctest/doctest.h>

#include "simulator/tests/rig.hpp"

namespace warpbook::simulator::detectors {
namespace {

// These detectors hear every test's launches, so they object only to a grid that no other test has.
constexpr unsigned marked_grid = 37;

template <int rank, bool applies>
class Objector final : public Detector {
public:
    using Detector::Detector;
    static bool applies_to(const RuntimeFacts&) { return applies; }

    void block_started(const machine::Block&) override {
        if (context_.launch.configuration.grid[0] == marked_grid)
            detection_.add({"rule/test", std::to_string(rank)});
    }
};

const Registration<Objector<3, true>> third{3};
const Registration<Objector<1, false>> first{1};
const Registration<Objector<2, true>> second{2};

TEST_CASE("of the registered detectors that apply, the lowest rank gives the verdict") {
    CHECK(tests::Rig("ret;").run(marked_grid, 1).value().title == "2");
    CHECK_FALSE(tests::Rig("ret;").run(1, 1));
}

}  // namespace
}  // namespace warpbook::simulator::detectors
