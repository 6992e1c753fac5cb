// Host functions in streams.
#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {
namespace {

// Has the footprint once the function has returned.
struct RunningHostFunction {
    std::shared_ptr<std::optional<detectors::Footprint>> result =
        std::make_shared<std::optional<detectors::Footprint>>();

    Effect operator()(Call&) const { return *result ? Effect{std::move(**result)} : Effect{.rest = *this}; }
};

}  // namespace

Work host_function(std::function<void()> function) {
    const auto run = [function = std::move(function)](Call& call) {
        const RunningHostFunction running;
        // Whoever it hands over to comes after all that it does up to then, and after the work before it.
        HostThreads::start_own(call.operation->clock, [function, running, &runtime = call.runtime] {
            this_thread().in_host_function = true;
            detectors::Footprint footprint = detectors::HostAccesses::footprint_of(function);
            const auto lock = runtime.lock();
            *running.result = std::move(footprint);
            runtime.wake_waiters();
        });
        return running(call);
    };
    return {"the host function", run, Step::Kind::host_function};
}

}  // namespace warpbook::simulator::runtime
