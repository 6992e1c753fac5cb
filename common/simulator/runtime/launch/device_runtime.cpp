#include "simulator/runtime/launch/device_runtime.hpp"

#include <fmt/format.h>

#include <cstring>

#include "base/words.hpp"
#include "simulator/runtime/launch/execution.hpp"
#include "simulator/runtime/launch/launching.hpp"
#include "simulator/runtime/memory/transfers.hpp"

namespace warpbook::simulator::runtime {
namespace {

constexpr std::uint64_t per_thread_stream = 2;
constexpr std::uint64_t tail_stream = 3;
constexpr std::uint64_t fire_and_forget_stream = 4;
constexpr std::uint64_t first_device_handle = 0x5DE0'0000;
constexpr std::uint64_t first_default_stream = 1ULL << 62;
constexpr std::uint64_t argument_buffer_bytes = 1 << 14;
constexpr std::uint64_t argument_alignment = 64;

// Whether an argument can only be the address of a local or a shared variable. Other 64-bit values are too
// unlike.
bool is_private_address(const std::vector<std::uint8_t>& argument, const machine::Frame& frame) {
    namespace addresses = machine::addresses;
    constexpr std::uint32_t largest_variable = 1 << 20;
    std::uint64_t value = 0;
    if (argument.size() != sizeof value) return false;
    std::memcpy(&value, argument.data(), sizeof value);
    const auto low = static_cast<std::uint32_t>(value);
    if (addresses::is_shared(value))
        return low - addresses::of_shared_slot(addresses::shared_slot(value)) < largest_variable;
    return addresses::is_local(value) && addresses::local_depth(value) <= frame.depth &&
           low - addresses::local_bias < largest_variable;
}

}  // namespace

DeviceRuntime::DeviceRuntime(const Call& call, machine::Launch& launch, detectors::Detection& detection,
                             std::size_t pending)
    : call_(call), launch_(launch), detection_(detection), offspring_{pending} {
    launch.device_runtime = [this](std::string_view name, const Caller& caller) {
        return carry_out(name, caller);
    };
}

Offspring DeviceRuntime::take_offspring(detectors::Footprint& footprint) {
    for (machine::Region* buffer : std::exchange(buffers_, {})) {
        footprint.erase(buffer);
        call_.runtime.devices.memory().release(*buffer);
    }
    return std::move(offspring_);
}

std::optional<std::uint64_t> DeviceRuntime::carry_out(std::string_view name, const Caller& caller) {
    const std::pair thread{caller.thread().block, caller.thread().number};
    const auto as_error = [&] { return static_cast<cudaError_t>(caller.argument(0)); };
    if (name == "GetParameterBufferV2") return prepare_launch(caller);
    if (name == "GetErrorName") return text_on_device(cudaGetErrorName(as_error()));
    if (name == "GetErrorString") return text_on_device(cudaGetErrorString(as_error()));
    if (name == "PeekAtLastError" || name == "GetLastError") {
        const auto last = last_errors_.find(thread);
        if (last == last_errors_.end()) return cudaSuccess;
        return name == "GetLastError" ? std::exchange(last->second, cudaSuccess) : last->second;
    }
    const std::optional<cudaError_t> status = carry_out_for_status(name, caller);
    if (status && *status != cudaSuccess) last_errors_[thread] = *status;
    return status;
}

std::optional<cudaError_t> DeviceRuntime::carry_out_for_status(std::string_view name, const Caller& caller) {
    const auto give = [&](int bytes, std::uint64_t value) {
        caller.store(caller.argument(0), bytes, value);
        return cudaSuccess;
    };
    if (name == "LaunchDeviceV2") return launch(caller);
    if (name == "MemsetAsync" || name == "MemcpyAsync") return transfer(caller, name == "MemsetAsync");
    if (name == "StreamDestroy" || name == "EventDestroy") return cudaSuccess;
    if (name == "GetDevice") return give(4, call_.device);
    if (name == "GetDeviceCount") return give(4, machine::device_count);
    if (name == "EventCreateWithFlags" && (caller.argument(1) & cudaEventDisableTiming) == 0)
        return refuse(caller, cudaErrorInvalidValue, "api-misuse/invalid-argument",
                      "An event that a kernel creates needs the flag cudaEventDisableTiming.");
    if (name == "StreamCreateWithFlags" || name == "EventCreateWithFlags")
        return give(8, first_device_handle + handles_++);
    if (name == "DeviceGetAttribute") {
        int value = 0;
        const cudaError_t error = cudaDeviceGetAttribute(
            &value, static_cast<cudaDeviceAttr>(caller.argument(1)), static_cast<int>(caller.argument(2)));
        return error == cudaSuccess ? give(4, value) : error;
    }
    if (name == "Malloc") {
        const std::uint64_t address = caller.allocate(caller.argument(1));
        give(8, address);
        return address != 0 ? cudaSuccess : cudaErrorMemoryAllocation;
    }
    if (name == "Free") {
        caller.release(caller.argument(0));
    } else if (name == "EventRecord" || name == "EventRecordWithFlags") {
        clocks_[caller.argument(0)] = clocks_[stream_for(caller, caller.argument(1))];
    } else if (name == "StreamWaitEvent") {
        detectors::ChildClock& clock = clocks_[stream_for(caller, caller.argument(0))];
        for (const auto& [stream, last] : clocks_[caller.argument(1)])
            clock[stream] = std::max(clock[stream], last);
    } else {
        return std::nullopt;
    }
    return cudaSuccess;
}

std::uint64_t DeviceRuntime::reserve(std::uint64_t bytes) {
    used_of_last_buffer_ += -used_of_last_buffer_ % argument_alignment;
    if (buffers_.empty() || used_of_last_buffer_ + bytes > buffers_.back()->bytes) {
        buffers_.push_back(&call_.runtime.devices.memory().allocate(machine::Region::Kind::variable,
                                                                    std::max(bytes, argument_buffer_bytes)));
        used_of_last_buffer_ = 0;
    }
    return buffers_.back()->address + std::exchange(used_of_last_buffer_, used_of_last_buffer_ + bytes);
}

std::uint64_t DeviceRuntime::text_on_device(const char* text) {
    const std::size_t bytes = std::strlen(text) + 1;
    const std::uint64_t address = reserve(bytes);
    const machine::Region& buffer = *buffers_.back();
    std::memcpy(buffer.data + (address - buffer.address), text, bytes);
    std::memset(buffer.marks + (address - buffer.address), machine::defined, bytes);
    return address;
}

// The kernel then writes the arguments to the address that this returns.
std::uint64_t DeviceRuntime::prepare_launch(const Caller& caller) {
    const auto definition = call_.runtime.devices.loader().function_at(caller.argument(0));
    cudaError_t& last_error = last_errors_[{caller.thread().block, caller.thread().number}];
    if (!definition || !definition->function->is_kernel) {
        last_error = refuse(caller, cudaErrorInvalidDeviceFunction, "api-misuse/not-a-kernel",
                            "What it launches is not a __global__ function.");
        return 0;
    }
    Registry& registry = call_.runtime.registry;
    const Kernel& kernel = *registry.kernel(registry.add_kernel(*definition));
    const machine::Configuration configuration{
        caller.extent(1), caller.extent(2), caller.argument(3), false, {}, cluster_for(kernel)};
    if (auto refusal = refusal_of(call_, configuration, kernel)) {
        last_error =
            refuse(caller, cudaErrorInvalidConfiguration, refusal->why.cause, std::move(refusal->why.text));
        return 0;
    }
    const std::uint64_t address = reserve(lay_out_arguments(kernel).bytes + 1);
    prepared_[address] = {&kernel, configuration};
    return address;
}

cudaError_t DeviceRuntime::launch(const Caller& caller) {
    auto prepared = prepared_.extract(caller.argument(0));
    if (!prepared) return cudaErrorInvalidValue;
    const Kernel& kernel = *prepared.mapped().kernel;
    machine::Configuration& configuration = prepared.mapped().configuration;
    const machine::Region& buffer = *call_.region_near(prepared.key());
    const std::uint8_t* const start = buffer.data + (prepared.key() - buffer.address);
    for (const auto& [offset, bytes] : lay_out_arguments(kernel).places) {
        configuration.arguments.emplace_back(start + offset, start + offset + bytes);
        if (!is_private_address(configuration.arguments.back(), caller.frame())) continue;
        refuse(caller, cudaSuccess, "api-misuse/private-memory-for-child",
               fmt::format("Argument {} points to a local or a __shared__ variable. Those belong to the "
                           "thread or the block, and another kernel cannot reach them. Pass the value "
                           "itself, or keep it in global memory.",
                           configuration.arguments.size()));
    }
    return issue(caller, caller.argument(1), "the kernel " + machine::source_name(kernel.symbol),
                 [&program = *kernel.program, configuration = std::move(configuration)](
                     Call& call, Offspring& own) { return run_grid(call, program, configuration, own); });
}

cudaError_t DeviceRuntime::transfer(const Caller& caller, bool is_fill) {
    const Placement to{caller.argument(0)};
    const std::uint64_t source = caller.argument(1);
    const Box box{caller.argument(2)};
    if (box.empty()) return cudaSuccess;
    return issue(caller, caller.argument(is_fill ? 3 : 4), is_fill ? "cudaMemsetAsync" : "cudaMemcpyAsync",
                 [=](Call& launch, Offspring&) {
                     Call call(launch.runtime,
                               is_fill ? "cudaMemsetAsync in this kernel" : "cudaMemcpyAsync in this kernel",
                               launch.stack, launch.device);
                     return (is_fill ? prepare_fill(call, to, source & 0xFF, box, Issue::asynchronous)
                                     : prepare_copy(call, to, {source}, box, cudaMemcpyDeviceToDevice,
                                                    Issue::asynchronous))
                         .work.run(call);
                 });
}

std::uint64_t DeviceRuntime::stream_for(const Caller& caller, std::uint64_t handle) {
    if (handle == fire_and_forget_stream) return first_device_handle + handles_++;
    if (handle > per_thread_stream) return handle;
    const machine::Thread thread = caller.thread();
    return first_default_stream + (thread.block << 11) +
           (handle == per_thread_stream ? thread.number + 1 : 0);
}

cudaError_t DeviceRuntime::issue(const Caller& caller, std::uint64_t handle, std::string what,
                                 std::function<Effect(Call&, Offspring&)> run) {
    if (handle > fire_and_forget_stream && handle - first_device_handle >= handles_) {
        return refuse(caller, cudaErrorInvalidResourceHandle, "api-misuse/handle-never-created",
                      "A kernel can use only the streams that it has created itself, and not the host's.");
    }
    const std::size_t most_pending = call_.device_settings().limits[cudaLimitDevRuntimePendingLaunchCount];
    if (offspring_.pending + offspring_.tails.size() >= most_pending) {
        return refuse(
            caller, cudaErrorLaunchPendingCountExceeded, "launch-config/too-many-pending-launches",
            fmt::format("{} launches are waiting already, which is the limit. Does the recursion end? If it "
                        "does, raise cudaLimitDevRuntimePendingLaunchCount with cudaDeviceSetLimit.",
                        grouped(most_pending)));
    }
    if (handle == tail_stream) {
        offspring_.tails.push_back({std::move(run)});
        return cudaSuccess;
    }
    if (!offspring_.order) {
        offspring_.order = std::make_unique<detectors::ChildOrder>(call_.sources(), launch_.program);
        if (!detection_.facts.optimised) launch_.listen(*offspring_.order);
    }
    const std::uint64_t stream = stream_for(caller, handle);
    detectors::ChildClock& clock = clocks_[stream];
    const std::uint32_t number = offspring_.order->launched(
        {{std::move(what), detection_.context.position(caller.site())}, stream, clock});
    clock[stream] = number;
    offspring_.children.push_back({std::move(run), number});
    return cudaSuccess;
}

cudaError_t DeviceRuntime::refuse(const Caller& caller, cudaError_t error, report::Cause cause,
                                  std::string message) {
    if (std::exchange(has_refused_, true)) return error;
    if (error != cudaSuccess)
        message +=
            fmt::format("\nCUDA refuses this with {}, which only this thread's cudaGetLastError shows.",
                        cudaGetErrorName(error));
    detection_.add({cause, "A bad launch or call from a kernel", detection_.context.position(caller.site()),
                    std::move(message)});
    return error;
}

}  // namespace warpbook::simulator::runtime
