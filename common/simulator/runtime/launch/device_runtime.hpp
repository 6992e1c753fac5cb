// The runtime API as one running kernel calls it: its launches, its streams and events, and each thread's
// last error.
#pragma once

#include <map>

#include "simulator/detectors/child_order.hpp"
#include "simulator/detectors/detector.hpp"
#include "simulator/machine/instructions/calling_thread.hpp"
#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {

// What a kernel has issued. It runs once the kernel has ended.
struct Offspring {
    struct Child {
        std::function<Effect(Call&, Offspring&)> run{};  // It leaves its own children in the second argument.
        std::uint32_t number = 0;                        // For `order`.
    };

    // The launches that cannot have finished: the kernel's ancestors, and all that waits for those to end.
    std::size_t pending = 0;
    std::vector<Child> children{};
    std::vector<Child> tails{};  // They run in turn, after all the others and their descendants.
    std::unique_ptr<detectors::ChildOrder> order{};
};

class DeviceRuntime {
public:
    DeviceRuntime(const Call& call, machine::Launch& launch, detectors::Detection& detection,
                  std::size_t pending);

    // Call it when the kernel has ended.
    Offspring take_offspring(detectors::Footprint& footprint);

private:
    using Caller = machine::CallingThread;

    struct PreparedLaunch {
        const Kernel* kernel = nullptr;
        machine::Configuration configuration{};
    };

    std::optional<std::uint64_t> carry_out(std::string_view name, const Caller& caller);
    std::optional<cudaError_t> carry_out_for_status(std::string_view name, const Caller& caller);
    std::uint64_t prepare_launch(const Caller& caller);
    cudaError_t launch(const Caller& caller);
    cudaError_t transfer(const Caller& caller, bool is_fill);
    cudaError_t issue(const Caller& caller, std::uint64_t handle, std::string what,
                      std::function<Effect(Call&, Offspring&)> run);
    std::uint64_t stream_for(const Caller& caller, std::uint64_t handle);
    std::uint64_t reserve(std::uint64_t bytes);
    std::uint64_t text_on_device(const char* text);
    cudaError_t refuse(const Caller& caller, cudaError_t error, report::Cause cause, std::string message);

    const Call& call_;
    machine::Launch& launch_;
    detectors::Detection& detection_;
    Offspring offspring_;
    std::map<std::uint64_t, PreparedLaunch> prepared_;  // By the address of its arguments.
    std::vector<machine::Region*> buffers_;             // Those lie in here.
    std::uint64_t used_of_last_buffer_ = 0;
    std::map<std::uint64_t, detectors::ChildClock> clocks_;  // Of streams and events.
    std::uint64_t handles_ = 0;
    std::map<std::pair<std::uint64_t, std::uint32_t>, cudaError_t> last_errors_;  // By block and thread.
    bool has_refused_ = false;
};

}  // namespace warpbook::simulator::runtime
