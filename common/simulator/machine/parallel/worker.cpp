#include "simulator/machine/parallel/worker.hpp"

#include <utility>

#include "simulator/machine/parallel/crew.hpp"

namespace warpbook::simulator::machine {
namespace {

// It is the serial run that decides whether a kernel hangs, so a worker gives up sooner.
Options with_less_patience(Options options) {
    options.budget /= 8;
    return options;
}

}  // namespace

Worker::Worker(Crew& crew)
    : launch(crew.device, crew.program, crew.configuration, with_less_patience(crew.options)),
      undo(crew.saved_pages, crew.options.keeps_marks),
      crew_(crew),
      defers_atomics_(crew.plan.is_repeatable) {
    launch.worker = this;
    if (crew.plan.prepare) crew.plan.prepare(launch);
}

void Worker::work() noexcept {
    try {
        while (const auto batch = crew_.take_batch()) {
            batch_ = *batch;
            if (launch.run_blocks(batch_.first, batch_.end) != Outcome::finished)
                return crew_.stop(Outcome::needs_serial_run);
            crew_.hand_in(batch_, std::exchange(effects_, {}));
        }
    } catch (const std::exception&) {
        crew_.stop(Outcome::needs_serial_run);  // Which will meet the same trouble, and report it.
    }
}

void Worker::admit(const Op& op, Site site) {
    if (admitted_.contains(site)) return;
    const bool only_updates =
        (op.role == Role::accumulate || op.role == Role::bound) && op.scope == Scope::device;
    if (!only_updates || (op.out.size() > 0 && launch.program.uses_result(site))) launch.require_serial();
    admitted_.insert(site);
}

bool Worker::may_go_on() {
    return crew_.note_progress(std::exchange(unreported_blocks_, 0));
}

void Worker::apply_early() {
    if (!crew_.apply_in_turn(batch_, effects_)) launch.require_serial();
}

}  // namespace warpbook::simulator::machine
