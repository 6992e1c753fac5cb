// The order in which a kernel's descendants run: first its children, each with all of its own, and then its
// tail.
#include <deque>

#include "simulator/runtime/launch/execution.hpp"

namespace warpbook::simulator::runtime {
namespace {

// A value that is read too early looks uninitialised, and the lack of order is the cause.
void note_finding(Effect& effect, std::optional<report::Finding> finding, bool explains_more = false) {
    if (finding &&
        (!effect.finding || (explains_more && effect.finding->kind() == report::Kind::uninitialized)))
        effect.finding = std::move(finding);
}

void add_effect(Effect& effect, Effect more) {
    detectors::add_footprint(effect.footprint, more.footprint);
    note_finding(effect, std::move(more.finding));
    effect.duration.seconds += more.duration.seconds;
    effect.duration.exclusive_seconds += more.duration.exclusive_seconds;
}

void run_children(Call& call, Effect& effect, Offspring& offspring) {
    Runtime& runtime = call.runtime;
    for (const Offspring::Child& child : offspring.children) {
        if (runtime.devices.has_failed()) return;
        Offspring own{offspring.pending + offspring.tails.size() + 1};
        Effect family = child.run(call, own);
        family = run_descendants(call, std::move(family), std::move(own));
        auto unordered = runtime.settings.is_optimised()
                             ? std::nullopt
                             : offspring.order->finished(child.number, family.footprint);
        add_effect(effect, std::move(family));
        note_finding(effect, std::move(unordered), true);
    }
    if (offspring.order && offspring.order->has_forgotten()) {
        runtime.reporter.remark({call.position(),
                                 "This kernel makes too many accesses for all of them to be compared with "
                                 "those of the kernels that it launches.",
                                 report::unchecked_topic});
    }
}

}  // namespace

// A chain of tail launches can be of any length, so it is a loop.
Effect run_descendants(Call& call, Effect effect, Offspring offspring) {
    const std::size_t pending = offspring.pending;
    const bool could_pause = std::exchange(call.may_pause, false);
    for (std::deque<Offspring::Child> tails;;) {
        run_children(call, effect, offspring);
        tails.insert(tails.begin(), offspring.tails.begin(), offspring.tails.end());
        if (tails.empty() || call.runtime.devices.has_failed()) break;
        const Offspring::Child next = std::move(tails.front());
        tails.pop_front();
        offspring = {pending + tails.size()};
        add_effect(effect, next.run(call, offspring));
    }
    call.may_pause = could_pause;
    return effect;
}

Effect run_kernel(Call& call, machine::Program& program, const machine::Configuration& configuration) {
    Offspring offspring;
    Effect effect = run_grid(call, program, configuration, offspring);
    return run_descendants(call, std::move(effect), std::move(offspring));
}

}  // namespace warpbook::simulator::runtime
