// The estimated time of all that a program gives the GPU. It costs next to nothing unless the program can
// read the time between events, or a profile or a timeline is asked for.
#pragma once

#include "simulator/runtime/timing/kernel_samples.hpp"
#include "simulator/runtime/timing/profiler.hpp"
#include "simulator/runtime/timing/skipped_work.hpp"

namespace warpbook::simulator::runtime {

struct Settings;

class Estimator {
public:
    explicit Estimator(const Settings& settings);

    void start() { is_on_ = true; }
    // For the probe. The other two give the times of events around some work, which finds the cache empty.
    void skip_long_launches();
    double start_afresh(const wording::VectorClock& everything);
    double end_of_work(const wording::VectorClock& everything);

    // For both devices.
    void use_model(const machine::Model& model);
    const report::CardConstants& card(int device) const { return cards_[device]; }

    struct KernelEstimate {
        Duration duration{};
        bool is_skipped = false;  // The launch is not to run.
    };
    KernelEstimate before_launch(const Call& call, machine::Program& program,
                                 const machine::Configuration& configuration);

    // These give the span on the GPU, or in which the host waits.
    StreamClock::Span work_ran(const Call& call, const wording::Operation& operation, const Work& work,
                               const Effect& effect);
    StreamClock::Span host_waits(const wording::VectorClock& operations);
    void event_recorded(const Call& call, Step::Id id, const wording::VectorClock& after);
    double end_of(const wording::VectorClock& operations) const { return clock_.end_of(operations); }
    void host_spends(double report::CardConstants::*microseconds) {
        clock_.host_spends(cards_[0].*microseconds * 1e-6);
    }

    // A small allocation is cut from one that the driver has.
    void host_allocates(std::uint64_t bytes) {
        host_spends(bytes < 1 << 20 ? &report::CardConstants::call_us
                                    : &report::CardConstants::allocation_us);
    }
    // What a pageable copy loses to a pinned one is such a copy by the driver.
    void host_copies(std::uint64_t bytes) {
        clock_.host_spends(static_cast<double>(bytes) / cards_[0].pageable_download_gb_s * 1e-9);
    }
    bool has_recorded_event() const { return has_recorded_event_; }
    bool skips_long_work() const { return skipped_.has_value(); }

    // Managed memory moves as a whole here.
    Duration prefetch(const machine::Region& region, std::uint64_t bytes, bool to_device);
    void host_touched(machine::Memory& memory, std::uint64_t address) {
        if (!on_device_.empty()) on_device_.erase(memory.near(address));
    }

    report::Profile take_profile(wording::Sources& sources) const {
        return profiler_.profile(sources, cards_[0]);
    }

private:
    // Whether a kernel that uses it has to fetch it from the host. It is on the device afterwards.
    bool migrates(const machine::Region& region);
    Duration duration_of_transfer(const Call& call, const Work& work, const detectors::Footprint& footprint);
    Duration duration_on_device(const Call& call, const Effect& effect);

    const Settings& settings_;
    bool is_on_;
    bool is_profiling_;
    bool has_recorded_event_ = false;
    std::array<report::CardConstants, machine::device_count> cards_;
    std::array<estimate::L2Cache, machine::device_count> caches_;
    std::set<const machine::Region*> on_device_;  // Of managed memory.
    StreamClock clock_;
    KernelSamples samples_;
    std::optional<SkippedWork> skipped_;
    Profiler profiler_;
};

}  // namespace warpbook::simulator::runtime
