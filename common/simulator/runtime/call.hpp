// One call of the runtime API: who made it, and how it fails.
#pragma once

#include <functional>

#include "simulator/runtime/runtime.hpp"
#include "simulator/wording/buffer.hpp"

// Marks an entry point. Everything else in the library is hidden.
#define WARPBOOK_ENTRY extern "C" [[gnu::visibility("default")]]

namespace warpbook::simulator::runtime {

class Call {
public:
    Call(Runtime& runtime, const char* name);
    // An earlier call, whose work a graph now does.
    Call(Runtime& runtime, const char* name, machine::HostStack stack, int device);

    // The rest of the call concerns this device. The thread's current one stays as it is.
    void move_to(int other) { runtime.devices.memory().use_device(device = other); }
    const machine::Model& model() const { return runtime.devices.model(device); }
    DeviceSettings& device_settings() const { return runtime.devices.settings(device); }

    wording::Sources& sources() const { return runtime.reporter.sources(); }
    report::Position position() const { return sources().position(stack); }
    // The region that an address lies in or near, freed or not.
    machine::Region* region_near(std::uint64_t address) const {
        return runtime.devices.memory().near(address);
    }

    // Worth knowing, but no mistake.
    void remark(std::string text) const { runtime.reporter.remark({position(), std::move(text)}); }
    // A mistake that a GPU lets pass. The finding's position is filled in.
    void report(report::Finding finding) const;
    // Ends the call with an error that a correct program may meet.
    [[noreturn]] void fail(cudaError_t error) const;
    // Ends the call with an error that is a mistake.
    [[noreturn]] void refuse(cudaError_t error, report::Finding finding) const;
    // These refuse unless the condition holds. `complaint` follows the function's name.
    void require(bool condition, report::Cause cause, std::string_view complaint,
                 cudaError_t error = cudaErrorInvalidValue) const;
    void require(bool condition, std::string_view complaint,
                 cudaError_t error = cudaErrorInvalidValue) const {
        require(condition, "api-misuse/invalid-argument", complaint, error);
    }
    // `noun` is "event", and `one` is "an event".
    [[noreturn]] void refuse_destroyed(cudaError_t error, std::string_view noun, std::string_view one,
                                       const machine::HostStack& created_at) const;
    [[noreturn]] void unsupported(std::string_view what) const;

    // The place for a result.
    template <class T>
    T& out(T* pointer) const {
        require(pointer != nullptr, "api-misuse/null-pointer", "was given a null pointer for its result");
        return *pointer;
    }

    Stream& stream(cudaStream_t handle) const;
    Event& event(cudaEvent_t handle) const;
    Kernel& kernel(const void* host_symbol) const;
    void require_device(int number, cudaError_t error = cudaErrorInvalidDevice) const;

    // For the leak detector. `variable` is where the program keeps the handle.
    wording::Creation handle_created(const void* handle, wording::HandleKind kind,
                                     const void* variable) const {
        return runtime.host_detectors.handles.created(handle, kind, stack, variable);
    }
    void handle_destroyed(const void* handle) const { runtime.host_detectors.handles.destroyed(handle); }

    Runtime& runtime;
    const char* const name;
    machine::HostStack stack;
    int device = 0;
    // While it runs work in a stream: the operation, and whether a kernel may pause to wait for the host.
    const wording::Operation* operation = nullptr;
    bool may_pause = true;
    // For the counters.
    CallCount::Transfer transfer = CallCount::Transfer::none;
    std::uint64_t bytes = 0;
    bool counted = true;
};

// Whether a call still works after a kernel has failed.
enum class Needs : std::uint8_t { context, nothing };

// Runs the body of an entry point, under the runtime's lock, and records its error.
cudaError_t enter(const char* name, const std::function<void(Call&)>& body, Needs needs = Needs::context);

// Runs work whose call has returned already, so that its error has nowhere to go.
void attempt(Call& call, const std::function<void(Call&)>& body);

// What each host thread has of its own.
struct ThreadState {
    int device = 0;
    cudaError_t last_error = cudaSuccess;
    bool default_stream_is_per_thread = false;  // During a call that was compiled that way.
    const char* current_call = nullptr;
    // While the driver API has the runtime do its work: the function's name, and its names for errors.
    const char* driver_call = nullptr;
    const char* (*error_name)(cudaError_t) = cudaGetErrorName;
    bool has_used_runtime = false;  // Which makes the primary context its current one.
    bool in_host_function = false;
    cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
};
ThreadState& this_thread();

inline std::uint64_t address_of(const void* pointer) {
    return reinterpret_cast<std::uint64_t>(pointer);
}

}  // namespace warpbook::simulator::runtime
