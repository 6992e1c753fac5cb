#include "harness/rules.hpp"
#include "harness/rules/activity_facts.hpp"
#include "harness/rules/rule_support.hpp"
#include "harness/session/session.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {

void show_counters(const Observation& run) {
    if (!run.optimised) return;
    const simulator::Activity& activity = *run.optimised;
    const auto show = [](std::string_view label, double value) {
        if (value > 0) show_counter(label, value);
    };

    std::uint64_t threads = 0;
    for (const simulator::LaunchCount& launch : activity.launches)
        threads += blocks_of(launch) * threads_per_block(launch);
    const std::string input = Session::current().case_name();
    show(input.empty() ? "threads launched" : text("threads launched for ", input), threads);

    const AccessTotal global = total_of(activity, {});
    const AccessTotal shared = total_of(activity, {.space = simulator::Space::shared});
    show("bytes of global memory read", total_of(activity, {.direction = simulator::Direction::load}).bytes);
    show("bytes of global memory written",
         total_of(activity, {.direction = simulator::Direction::store}).bytes);
    show("sectors per request", ratio(global.transactions, global.requests));
    show("passes per shared-memory request", ratio(shared.transactions, shared.requests));
    show("atomics on global memory", total_of(activity, {.direction = simulator::Direction::atomic}).lanes);
    show("bytes of local memory moved", total_of(activity, {.space = simulator::Space::local}).bytes);
}

void show_counter(std::string_view label, double value) {
    Session& session = Session::current();
    if (session.settings.run == Run::count) session.send(report::Counter{std::string(label), value});
}

}  // namespace warpbook::harness
