// Waits that never end: who waits for what, and why that does not come.
#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/wording/hopper_findings.hpp"

namespace warpbook::simulator::wording {
namespace {

using For = machine::Poll::For;

constexpr std::size_t most_waits_listed = 4;

bool lacks_only_bytes(const StuckWait& wait) {
    return wait.what == For::phase && wait.barrier.current.arrivals == wait.barrier.arrivals_needed;
}

std::string what_is_awaited(const StuckWait& wait) {
    if (!wait.what) return "for the block's other threads";
    if (wait.what == For::cluster) return "for the cluster's other threads";
    if (wait.what == For::warpgroup)
        return "for a batch of products that not all four warps of the warpgroup have committed";
    if (wait.what == For::registers) return "for more registers than the other warps have given up";
    const BarrierHistory::Phase& phase = wait.barrier.current;
    return fmt::format("for phase {} of a barrier, which has had {} of its {}", phase.number, phase.arrivals,
                       counted(wait.barrier.arrivals_needed, "arrival"));
}

const char* advice_on_deadlock(std::span<const StuckWait> waits) {
    const auto any = [&](auto holds) { return std::ranges::any_of(waits, holds); };
    if (any([](const StuckWait& wait) { return wait.what == For::registers; }))
        return "Together, the warpgroups cannot have more registers than the block started with.";
    if (any([](const StuckWait& wait) { return wait.what == For::warpgroup; }))
        return "All 128 threads of a warpgroup must start, commit and wait for each batch.";
    if (any([](const StuckWait& wait) {
            return wait.barrier.current.delivered_bytes > 0 && wait.barrier.current.expected_bytes == 0;
        }))
        return "A copy's bytes have come, but no thread has arrived and told the barrier to expect them.";
    if (any([](const StuckWait& wait) { return wait.barrier.current.arrivals > 0; }))
        return "Does the count that the barrier was initialised with match the number of threads that arrive "
               "in each phase?";
    if (any([](const StuckWait& wait) {
            return wait.barrier.current.number > 0 || wait.barrier.previous.arrivals > 0;
        }))
        return "Does every stage get released, and do both sides take the same number of turns?";
    return "Someone must go first. A stage starts out empty, so a producer must not wait for its first use: "
           "let it wait for phase -1, "
           "which has parity 1.";
}

report::Finding explain_missed_phase(const FindingContext& context, const StuckWait& wait) {
    const std::int64_t next = wait.barrier.current.number;
    return {
        "barrier/wrong-phase", "A wait is for the wrong phase", context.position(wait.site),
        fmt::format("{} waits here for an {} phase. The barrier has just ended phase {}, so this waits for "
                    "phase {}, which never ends.\n"
                    "A barrier's first phase is 0, and each use of that barrier is the next. Wait with the "
                    "parity of the phase that "
                    "you mean. If it is right, the barrier has run ahead: does it count too few arrivals?",
                    capitalized(context.thread(wait.first)), next % 2 == 0 ? "even" : "odd", next - 1, next)};
}

}  // namespace

report::Finding explain_byte_count(const FindingContext& context, const BarrierHistory& barrier) {
    const bool has_overflowed = barrier.has_overflowed();
    const BarrierHistory::Phase& phase = has_overflowed ? barrier.previous : barrier.current;
    const std::int64_t delivered =
        phase.delivered_bytes + (has_overflowed ? barrier.current.delivered_bytes : 0);
    const report::Position here =
        context.position(phase.expected_at.value_or(phase.copied_at.value_or(barrier.initialised_at)));
    report::Finding finding{
        delivered < phase.expected_bytes ? report::Cause("barrier/bytes-never-come")
                                         : report::Cause("barrier/too-many-bytes"),
        "A barrier expects the wrong number of bytes", here,
        fmt::format("Phase {} of this barrier expects {}, but {}. So {}.\nExpect the bytes, not the "
                    "elements, of all the phase's copies. A "
                    "tile counts in full, even where it reaches beyond the array.",
                    phase.number, counted(phase.expected_bytes, "byte"),
                    delivered == 0 ? "no copy reports to it" : "its copies bring " + grouped(delivered),
                    has_overflowed                     ? "the phase ends while some are still on their way"
                    : delivered < phase.expected_bytes ? "the phase never ends"
                                                       : "the phase ends too early, or never")};
    if (const auto copied = barrier.current.copied_at; copied && context.position(*copied) != here)
        finding.related = {{context.position(*copied), "the last copy"}};
    return finding;
}

report::Finding explain_surplus_arrivals(const FindingContext& context, machine::Site site,
                                         machine::Thread thread, const BarrierHistory& barrier) {
    return {"barrier/too-many-arrivals",
            "Too many threads arrive at a barrier",
            context.position(site),
            fmt::format("A phase of this barrier takes {}, but more threads than that arrive here, in {} "
                        "alone. So phases end before they "
                        "should.\nLet only one thread arrive for the others, or give the barrier their "
                        "number when it is initialised.",
                        counted(barrier.arrivals_needed, "arrival"), context.warp(thread)),
            {{context.position(barrier.initialised_at), "initialised here"}}};
}

report::Finding explain_deadlock(const FindingContext& context, std::span<const StuckWait> waits) {
    for (const StuckWait& wait : waits) {
        if (lacks_only_bytes(wait) || wait.barrier.has_overflowed())
            return explain_byte_count(context, wait.barrier);
    }
    for (const StuckWait& wait : waits) {
        if (wait.has_missed_a_phase && wait.barrier.current.arrivals == 0)
            return explain_missed_phase(context, wait);
    }
    // Those at a barrier of the block or the cluster usually wait for the others.
    std::vector<StuckWait> groups;
    for (const StuckWait& wait : waits) {
        if (std::ranges::count(groups, wait.site, &StuckWait::site) == 0) groups.push_back(wait);
    }
    std::stable_partition(groups.begin(), groups.end(),
                          [](const StuckWait& wait) { return wait.what && wait.what != For::cluster; });
    std::stable_partition(groups.begin(), groups.end(),
                          [](const StuckWait& wait) { return wait.what == For::registers; });
    report::Finding finding{"barrier/deadlock", "Deadlock", context.position(groups.front().site),
                            "No thread can go on."};
    for (const StuckWait& group : std::span(groups).first(std::min(groups.size(), most_waits_listed))) {
        const report::Position there = context.position(group.site);
        const std::int64_t others = std::ranges::count(waits, group.site, &StuckWait::site) - 1;
        finding.message += fmt::format(
            "\n{} waits at {} {}.{}", capitalized(context.warp(group.first)), line_name(there, finding.where),
            what_is_awaited(group),
            others == 0 ? "" : fmt::format(" That line also holds up {}.", counted(others, "other warp")));
        if (there != finding.where) finding.related.push_back({there, "others wait here"});
    }
    finding.message += fmt::format("\n{}", advice_on_deadlock(waits));
    return finding;
}

}  // namespace warpbook::simulator::wording
