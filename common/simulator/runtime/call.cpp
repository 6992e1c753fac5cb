#include "simulator/runtime/call.hpp"

#include <fmt/format.h>

#include <utility>

namespace warpbook::simulator::runtime {
namespace {

struct Failure {
    cudaError_t error;
};

cudaError_t run(Call& call, const std::function<void(Call&)>& body, Needs needs) {
    if (needs == Needs::context && call.runtime.devices.sticky_error() != cudaSuccess)
        return call.runtime.devices.sticky_error();
    try {
        call.require(needs == Needs::nothing || !this_thread().in_host_function,
                     "api-misuse/call-in-host-function",
                     "was called from a host function in a stream, and those may not call CUDA",
                     cudaErrorNotPermitted);
        body(call);
        return cudaSuccess;
    } catch (const Failure& failure) {
        return failure.error;
    } catch (const ptx::ParseError& error) {
        call.runtime.reporter.give_up(
            {call.position(),
             fmt::format("The simulator cannot read this program's device code: {}.", error.what())});
    } catch (const std::bad_alloc&) {
        call.runtime.reporter.give_up(
            {call.position(), "This machine has too little memory to simulate the program."});
    }
}

}  // namespace

Call::Call(Runtime& runtime, const char* name)
    : Call(runtime, name, wording::current_host_stack(), this_thread().device) {}

Call::Call(Runtime& runtime, const char* name, machine::HostStack stack, int device)
    : runtime(runtime), name(name), stack(std::move(stack)) {
    move_to(device);
}

void Call::report(report::Finding finding) const {
    finding.where = position();
    std::erase_if(finding.related, [&](const report::Related& line) {
        return line.where.line == 0 || line.where == finding.where;
    });
    runtime.reporter.report(finding);
}

void Call::fail(cudaError_t error) const {
    throw Failure{error};
}

void Call::refuse(cudaError_t error, report::Finding finding) const {
    finding.message += fmt::format("\nCUDA refuses this with {}.", this_thread().error_name(error));
    report(std::move(finding));
    fail(error);
}

void Call::require(bool condition, report::Cause cause, std::string_view complaint, cudaError_t error) const {
    if (!condition)
        refuse(error, wording::finding_for_call(cause, fmt::format("Bad call of {}", name),
                                                fmt::format("{} {}.", name, complaint)));
}

void Call::refuse_destroyed(cudaError_t error, std::string_view noun, std::string_view one,
                            const machine::HostStack& created_at) const {
    refuse(error, wording::finding_for_call(
                      "use-after-free/destroyed-handle", fmt::format("Use of a destroyed {}", noun),
                      fmt::format("{} was given {} that had already been destroyed.", name, one),
                      {{sources().position(created_at), "created here"}}));
}

void Call::unsupported(std::string_view what) const {
    runtime.reporter.give_up({position(), fmt::format("The simulator does not support {}.", what)});
}

Stream& Call::stream(cudaStream_t handle) const {
    if (handle == cudaStreamPerThread || (!handle && this_thread().default_stream_is_per_thread))
        return runtime.streams.per_thread(device);
    if (!handle || handle == cudaStreamLegacy) return runtime.streams.legacy(device);
    Stream* stream = runtime.streams.stream(handle);
    require(stream != nullptr, "api-misuse/handle-never-created",
            "was given a stream that cudaStreamCreate never made", cudaErrorInvalidResourceHandle);
    if (stream->destroyed)
        refuse_destroyed(cudaErrorInvalidResourceHandle, "stream", "a stream", stream->name.creation.stack);
    return *stream;
}

Event& Call::event(cudaEvent_t handle) const {
    Event* event = runtime.streams.event(handle);
    require(event != nullptr, "api-misuse/handle-never-created",
            "was given an event that cudaEventCreate never made", cudaErrorInvalidResourceHandle);
    if (event->destroyed)
        refuse_destroyed(cudaErrorInvalidResourceHandle, "event", "an event", event->creation.stack);
    return *event;
}

Kernel& Call::kernel(const void* host_symbol) const {
    Kernel* kernel = runtime.registry.kernel(host_symbol);
    const bool is_handle = host_symbol != nullptr && CUDART_VERSION >= 13000;
    require(kernel != nullptr, "api-misuse/not-a-kernel",
            "was given something that is not a __global__ function",
            is_handle ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction);
    return *kernel;
}

void Call::require_device(int number, cudaError_t error) const {
    require(number >= 0 && number < machine::device_count, "api-misuse/no-such-device",
            fmt::format("was given device {}, but there are {} devices, and they are numbered from 0", number,
                        machine::device_count),
            error);
}

cudaError_t enter(const char* name, const std::function<void(Call&)>& body, Needs needs) {
    Runtime& runtime = process_runtime();
    const auto lock = runtime.lock();
    runtime.report_held_reads();
    const bool is_drivers = this_thread().driver_call != nullptr;
    if (is_drivers) name = this_thread().driver_call;
    if (!is_drivers) runtime.is_initialised = true;
    if (!is_drivers && needs == Needs::context) this_thread().has_used_runtime = true;
    Call call(runtime, name);
    const char* const outer = std::exchange(this_thread().current_call, name);
    const cudaError_t error = run(call, body, needs);
    this_thread().current_call = outer;
    if (error != cudaSuccess && error != cudaErrorNotReady && !is_drivers) this_thread().last_error = error;
    if (call.counted && runtime.activity.is_counting())
        runtime.activity.add(CallCount{name, {}, call.transfer, call.bytes}, call.stack);
    watched_start = runtime.host_detectors.accesses.start();
    watched_end = runtime.host_detectors.accesses.end();
    return error;
}

void attempt(Call& call, const std::function<void(Call&)>& body) {
    run(call, body, Needs::nothing);
}

ThreadState& this_thread() {
    thread_local ThreadState state;
    return state;
}

}  // namespace warpbook::simulator::runtime
