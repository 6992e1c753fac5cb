// The simulated GPUs as the runtime API shows them: their memory, settings, output and errors.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>

#include "simulator/estimate/sampling.hpp"
#include "simulator/machine/parallel/crew.hpp"

namespace warpbook::simulator::runtime {

// What a program can set for each device, and cudaDeviceReset puts back.
struct DeviceSettings {
    unsigned flags = cudaDeviceMapHost;
    std::array<bool, machine::device_count> peers{};  // The devices whose memory its kernels may use.
    cudaFuncCache cache = cudaFuncCachePreferNone;
    std::map<cudaLimit, std::size_t> limits{
        {cudaLimitStackSize, 1024},
        {cudaLimitPrintfFifoSize, 8 << 20},
        {cudaLimitMallocHeapSize, 8 << 20},
        {cudaLimitDevRuntimePendingLaunchCount, 2048},
    };
};

class Devices {
public:
    // With no card they are the small ones.
    explicit Devices(const std::optional<report::CardConstants>& card);

    const machine::Model& model(int device) const { return machine_.models[device]; }
    machine::Device& state() { return machine_; }
    machine::Memory& memory() { return machine_.memory; }
    machine::Textures& textures() { return machine_.textures; }
    machine::Loader& loader() { return machine_.loader; }
    const machine::Origin& origin_of(machine::Mark mark) const { return machine_.origins[mark]; }
    DeviceSettings& settings(int device) { return settings_[device]; }
    // Returns the new time.
    std::uint64_t advance_clock(std::uint64_t ticks) { return machine_.clock += ticks; }
    // The allocations that `survives` accepts stay.
    void reset(int device, const std::function<bool(const machine::Region&)>& survives);

    // On the device that is in use. Observers can be added until it is given to `run`.
    machine::Launch new_launch(machine::Program& program, const machine::Configuration& configuration,
                               machine::Options options);
    machine::Outcome run(machine::Launch& launch, bool may_pause);
    machine::Crew new_crew(machine::Program& program, const machine::Configuration& configuration,
                           machine::Options options, machine::Crew::Plan plan);
    machine::Outcome run(machine::Crew& crew);
    estimate::Sample sample(machine::Program& program, const machine::Configuration& configuration,
                            int registers, const report::CardConstants& card,
                            std::uint64_t most_instructions) {
        return estimate::sample_launch(machine_, program, configuration, registers, card, most_instructions);
    }
    // For a signal handler. Null between launches.
    const machine::Launch* running_launch() const { return running_launch_; }

    // What kernels print appears only when the host flushes it.
    void flush_printed();
    std::string& printed() { return machine_.printed; }

    // After a kernel has failed, nothing more runs. The error becomes sticky once the host has waited.
    void kernel_failed(cudaError_t error) { pending_error_ = error; }
    bool has_failed() const { return pending_error_ != cudaSuccess; }
    cudaError_t make_error_sticky() { return sticky_error_ = pending_error_; }
    cudaError_t sticky_error() const { return sticky_error_; }

    // Whether a kernel or a library's routine has been started.
    bool has_worked() const { return has_worked_; }
    void note_work() { has_worked_ = true; }

    void allocation_failed() { ran_out_of_memory_ = true; }
    bool ran_out_of_memory() const { return ran_out_of_memory_; }
    // Those that cudaHostAlloc or cudaHostRegister was given.
    unsigned& host_flags(const machine::Region* region) { return host_flags_[region]; }

private:
    machine::Device machine_;
    std::array<DeviceSettings, machine::device_count> settings_;
    const machine::Launch* running_launch_ = nullptr;
    cudaError_t pending_error_ = cudaSuccess;
    cudaError_t sticky_error_ = cudaSuccess;
    bool has_worked_ = false;
    bool ran_out_of_memory_ = false;
    std::map<const machine::Region*, unsigned> host_flags_;
};

}  // namespace warpbook::simulator::runtime
