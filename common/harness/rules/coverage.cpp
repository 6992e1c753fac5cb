#include "harness/rules/coverage.hpp"

#include <algorithm>
#include <bit>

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

report::Finding repeated_work(const Demand& demand, const simulator::Coverage::Repeat& repeat) {
    return {
        .cause = "wrong-result/index-wraps",
        .title = "Two blocks do the same work",
        .where = repeat.where,
        .message = text("Block ", block_name(repeat.first_block, repeat.grid), " and block ",
                        block_name(repeat.second_block, repeat.grid), " both write ",
                        element_name(demand.buffer, demand.extent, repeat.offset / demand.element_bytes),
                        ".\nAn index has probably grown too large for its type, and wrapped round. Compute "
                        "it in a wider one. "
                        "A product of two 32-bit numbers has 32 bits, wherever it is stored afterwards.")};
}

std::uint64_t elements_of(const Demand& demand) {
    return static_cast<std::uint64_t>(demand.extent.elements());
}

std::uint64_t elements_reached(const Demand& demand, const simulator::Traffic& traffic) {
    return (demand.reach == Reach::writes_all ? traffic.written : traffic.read) / demand.bytes_of_each;
}

report::Finding too_few_blocks(const Demand& demand, const simulator::LaunchCount& launch,
                               std::uint64_t reached) {
    const std::uint64_t all = elements_of(demand);
    const bool is_nearly_all = all - reached <= all >> 20 && all > 1 << 24;
    return {.cause = "wrong-result/too-few-threads",
            .title = "Too few threads for this size",
            .where = launch.where,
            .message =
                text("The launch has ", shape_of(launch), ". Together they ",
                     demand.reach == Reach::writes_all ? "write" : "read", " at most ", reached, " of the ",
                     all, " elements of ", demand.buffer, ".\n",
                     is_nearly_all
                         ? "If you count the blocks with a float, use whole numbers: above 16,777,216, a "
                           "float cannot hold every one of them."
                         : "Launch enough blocks for every element, or let each thread loop over several.")};
}

void require_reach_of_all(const Demand& demand, const simulator::Coverage& coverage) {
    Session& session = Session::current();
    const bool writes = demand.reach == Reach::writes_all;
    if (writes && coverage.repeat) session.fail(repeated_work(demand, *coverage.repeat));
    const std::uint64_t all = elements_of(demand);
    const std::uint64_t reached = elements_reached(demand, coverage.all);
    // A fill may stand for a border or for the zeros, but not for most of what a kernel has begun to write.
    const std::uint64_t filled = writes ? coverage.filled / demand.bytes_of_each : 0;
    const bool has_begun = reached > 1 << 16;
    if (!coverage.all.is_bounded || reached + (has_begun ? std::min(filled, all / 2) : filled) >= all) return;
    if (coverage.kernels.empty()) {
        session.fail({.cause = "wrong-result/nothing-written",
                      .title = "No kernel does the work",
                      .message = text("At this size, no kernel was given ", demand.buffer, ".")});
    }
    const auto busiest = std::ranges::max_element(
        coverage.kernels, {},
        [&](const simulator::Coverage::Kernel& one) { return elements_reached(demand, one.traffic); });
    session.fail(too_few_blocks(demand, busiest->launch, reached));
}

// Together, several kernels can move more than the buffer holds, though one of them leaves out a part.
void compare_passes(const Demand& demand, const simulator::Coverage& coverage, const WholePasses& earlier,
                    WholePasses& whole) {
    // With other kernels at work, the answer has changed its method.
    std::string method = demand.buffer;
    for (const simulator::Coverage::Kernel& kernel : coverage.kernels) {
        if (!kernel.traffic.is_bounded || elements_reached(demand, kernel.traffic) > 0)
            method += " " + kernel.launch.kernel;
    }
    const std::uint64_t all = elements_of(demand);
    for (const auto& [launch, traffic] : coverage.kernels) {
        if (!traffic.is_bounded) continue;
        const std::string key = method + ": " + launch.kernel;
        const std::uint64_t reached = elements_reached(demand, traffic);
        if (reached >= all) whole.insert(key);
        // A kernel that leaves the edges to another can seem whole at one length, and not at the next.
        const bool lost_by_float = reached + 1 == all && reached >= 1 << 24 && std::has_single_bit(reached);
        if (earlier.contains(key) && (reached < all / 4 * 3 || lost_by_float))
            Session::current().fail(too_few_blocks(demand, launch, reached));
    }
}

}  // namespace

WholePasses require_coverage(const WholePasses& at_smaller_lengths) {
    const Session& session = Session::current();
    const std::vector<Demand>& demands = session.trials.demands;
    // The share of a matrix that is its edge changes with its shape.
    const bool are_lengths =
        std::ranges::all_of(demands, [](const Demand& one) { return one.extent.dimensions == 1; });
    WholePasses whole;
    for (const Demand& demand : demands) {
        if (demand.reach == Reach::any) continue;
        const simulator::Coverage coverage =
            session.settings.probe->coverage(demand.start, elements_of(demand) * demand.element_bytes);
        if (demand.reach != Reach::reads_what_it_needs) require_reach_of_all(demand, coverage);
        if (are_lengths) compare_passes(demand, coverage, at_smaller_lengths, whole);
    }
    return whole;
}

}  // namespace warpbook::harness
