// Copies whose source and destination share bytes.
#include "simulator/runtime/memory/copy_checks.hpp"

namespace warpbook::simulator::runtime {
namespace {

std::uint64_t start_of_row(const Placement& placement, const Box& box, std::uint64_t row) {
    return placement.address + row / box.height * placement.slice_pitch + row % box.height * placement.pitch;
}

// The rows of both sides rise, so one pass over the two finds any that meet. Others may lie between them.
bool rows_meet(const Placement& one, const Placement& other, const Box& box) {
    const std::uint64_t rows = box.height * box.depth;
    for (std::uint64_t in_one = 0, in_other = 0; in_one < rows && in_other < rows;) {
        const std::uint64_t first = start_of_row(one, box, in_one);
        const std::uint64_t second = start_of_row(other, box, in_other);
        if (first < second + box.width && second < first + box.width) return true;
        ++(first < second ? in_one : in_other);
    }
    return false;
}

}  // namespace

void check_overlap(const Call& call, const Placement& to, const Placement& from, const Box& box) {
    if (to.address >= from.address + reach(from, box) || from.address >= to.address + reach(to, box)) return;
    // A copy onto itself changes nothing, in whatever order it goes.
    const bool is_in_place = to.address == from.address && (box.height == 1 || to.pitch == from.pitch) &&
                             (box.depth == 1 || to.slice_pitch == from.slice_pitch);
    if (!is_in_place && rows_meet(to, from, box))
        call.report(wording::explain_overlap(call.name, to, from, box));
}

}  // namespace warpbook::simulator::runtime
