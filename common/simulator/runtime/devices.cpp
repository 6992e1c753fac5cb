#include "simulator/runtime/devices.hpp"

#include <cstdio>

#include "simulator/runtime/host/threads.hpp"
#include "simulator/wording/source_lines/sources.hpp"

namespace warpbook::simulator::runtime {

Devices::Devices(const std::optional<report::CardConstants>& card) {
    if (!card) return;
    const auto whole = [](double value) { return static_cast<int>(value); };
    machine_.models.fill({whole(card->compute_capability), whole(card->multiprocessors),
                          whole(card->threads_per_multiprocessor), whole(card->blocks_per_multiprocessor),
                          whole(card->shared_bytes_per_multiprocessor),
                          static_cast<std::uint64_t>(card->memory_bytes), whole(card->memory_bus_bits),
                          whole(1000 * card->memory_clock_mhz), whole(1000 * card->clock_mhz),
                          whole(card->l2_bytes)});
}

void Devices::reset(int device, const std::function<bool(const machine::Region&)>& survives) {
    for (machine::Region& region : memory().regions()) {
        const bool allocated = !region.allocated_at.empty() || region.kind == machine::Region::Kind::heap;
        if (!allocated || region.freed || region.device != device || survives(region)) continue;
        region.freed_at = wording::current_host_stack();
        memory().release(region);
    }
    machine_.loader.reset_variables();
    machine_.heap_in_use = 0;
    settings_[device] = {};
    for (DeviceSettings& other : settings_) other.peers[device] = false;
    // A process whose kernel has failed does not get its device back.
    if (sticky_error_ != cudaSuccess) sticky_error_ = cudaErrorDevicesUnavailable;
    pending_error_ = cudaSuccess;
}

machine::Launch Devices::new_launch(machine::Program& program, const machine::Configuration& configuration,
                                    machine::Options options) {
    note_work();
    machine_.heap_limit = settings_[memory().device()].limits[cudaLimitMallocHeapSize];
    return {machine_, program, configuration, std::move(options)};
}

machine::Outcome Devices::run(machine::Launch& launch, bool may_pause) {
    running_launch_ = &launch;
    const machine::Outcome outcome = launch.run(may_pause);
    running_launch_ = nullptr;
    return outcome;
}

machine::Crew Devices::new_crew(machine::Program& program, const machine::Configuration& configuration,
                                machine::Options options, machine::Crew::Plan plan) {
    note_work();
    return {machine_, program, configuration, std::move(options), std::move(plan)};
}

machine::Outcome Devices::run(machine::Crew& crew) {
    const HostThreads::OwnThreads workers;
    running_launch_ = &crew.lead();
    const machine::Outcome outcome = crew.run();
    running_launch_ = nullptr;
    return outcome;
}

void Devices::flush_printed() {
    std::fwrite(machine_.printed.data(), 1, machine_.printed.size(), stdout);
    machine_.printed.clear();
}

}  // namespace warpbook::simulator::runtime
