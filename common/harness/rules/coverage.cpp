#include "harness/rules/coverage.hpp"

#include <algorithm>

#include "harness/compare/naming.hpp"
#include "harness/rules/activity_facts.hpp"
#include "harness/session/session.hpp"

namespace warpbook::harness {
namespace {

std::string block_name(const std::array<unsigned, 3>& block, const std::array<unsigned, 3>& grid) {
    if (grid[1] == 1 && grid[2] == 1) return text(block[0]);
    const std::string depth = grid[2] == 1 ? "" : ", " + std::to_string(block[2]);
    return text("(", std::to_string(block[0]), ", ", std::to_string(block[1]), depth, ")");
}

report::Finding repeated_work(const Demand& demand, const simulator::Coverage& coverage) {
    const simulator::Coverage::Repeat& repeat = *coverage.repeat;
    return {
        .cause = "wrong-result/index-wraps",
        .title = "Two blocks do the same work",
        .where = repeat.where,
        .message = text("Block ", block_name(repeat.first_block, coverage.launch.grid), " and block ",
                        block_name(repeat.second_block, coverage.launch.grid), " both write ",
                        element_name(demand.buffer, demand.extent, repeat.offset / demand.element_bytes),
                        ".\nAn index has probably grown too large for its type, and wrapped round. Compute "
                        "it in a wider one. "
                        "A product of two 32-bit numbers has 32 bits, wherever it is stored afterwards.")};
}

report::Finding too_few_blocks(const Demand& demand, const simulator::Coverage& coverage,
                               std::uint64_t reached) {
    const auto all = static_cast<std::uint64_t>(demand.extent.elements());
    if (coverage.launch.kernel.empty()) {
        return {.cause = "wrong-result/nothing-written",
                .title = "No kernel does the work",
                .message = text("At this size, no kernel was given ", demand.buffer, ".")};
    }
    const bool is_nearly_all = all - reached <= all >> 20 && all > 1 << 24;
    return {.cause = "wrong-result/too-few-threads",
            .title = "Too few threads for this size",
            .where = coverage.launch.where,
            .message =
                text("The launch has ", shape_of(coverage.launch), ". Together they ",
                     demand.is_written ? "write" : "read", " at most ", reached, " of the ", all,
                     " elements of ", demand.buffer, ".\n",
                     is_nearly_all
                         ? "If you count the blocks with a float, use whole numbers: above 16,777,216, a "
                           "float cannot hold every one of them."
                         : "Launch enough blocks for every element, or let each thread loop over several.")};
}

}  // namespace

void require_coverage() {
    Session& session = Session::current();
    const std::vector<simulator::Coverage> all = session.settings.probe->coverage();
    for (const Demand& demand : session.trials.demands) {
        const auto found = std::ranges::find(all, demand.buffer, &simulator::Coverage::buffer);
        const simulator::Coverage coverage = found != all.end() ? *found : simulator::Coverage{};
        if (demand.is_written && coverage.repeat) session.fail(repeated_work(demand, coverage));
        const std::uint64_t reached =
            (demand.is_written ? coverage.bytes_written : coverage.bytes_read) / demand.bytes_of_each;
        // A fill may stand for a border or for the zeros, but not for most of what a kernel has begun to
        // write.
        const auto all = static_cast<std::uint64_t>(demand.extent.elements());
        const std::uint64_t filled = demand.is_written ? coverage.bytes_filled / demand.bytes_of_each : 0;
        const bool has_begun = reached > 1 << 16;
        if (coverage.is_bounded && reached + (has_begun ? std::min(filled, all / 2) : filled) < all)
            session.fail(too_few_blocks(demand, coverage, reached));
    }
}

}  // namespace warpbook::harness
