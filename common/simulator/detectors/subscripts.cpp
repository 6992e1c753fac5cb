// Subscripts that leave a row, or a member of a struct, though the address may still be inside the variable.
#include <set>

#include "simulator/detectors/detector.hpp"
#include "simulator/wording/kernel_findings.hpp"
#include "simulator/wording/source_lines/subscript_text.hpp"

namespace warpbook::simulator::detectors {
namespace {

class Subscripts final : public Detector {
public:
    using Detector::Detector;

    // A pointer to a row's first element may go on into the next row, and compiles to the same code as a
    // subscript. Only the source tells them apart.
    void left_array(machine::Site site, machine::Thread thread, const machine::Subscript& subscript,
                    std::int64_t index) override {
        if (found_ || !seen_.insert(site).second) return;
        const auto lines = context_.launch.program.lines(site);
        if (lines.empty()) return;
        const report::Position where = context_.sources.position(std::span(lines.data(), 1));
        if (where.line == 0) return;
        const auto text = wording::find_subscript(wording::statement_at(where), subscript, index);
        if (!text) return;
        found_ = true;
        detection_.add(wording::explain_subscript(context_, site, thread, subscript, index, *text),
                       {{site, thread}});
    }

private:
    bool found_ = false;
    std::set<machine::Site> seen_;
};

const Registration<Subscripts> subscripts{12};

}  // namespace
}  // namespace warpbook::simulator::detectors
