// Contexts. Those of one device share all that is on it, but each owns the memory that was allocated in it.
#include <deque>

#include "simulator/libraries/driver/driver.hpp"
#include "simulator/runtime/memory/allocating.hpp"
#include "simulator/runtime/streams/scheduling.hpp"

namespace warpbook::simulator::libraries::driver {
namespace {

constexpr std::uint64_t first_context = 0x7C07'0000'0000'0000;
constexpr cudaError_t invalid_context = as_runtimes(CUDA_ERROR_INVALID_CONTEXT);

struct Context {
    int device = 0;
    int users = 0;  // Of a primary context. Any other is destroyed at 0.
    machine::HostStack created_at{};
    std::vector<machine::Region*> allocations{};
    bool is_used_by_runtime = false;
};

// Each device's primary context comes first. Never destroyed, since static destructors still call CUDA.
std::deque<Context>& contexts() {
    static auto* const all = new std::deque<Context>{{0}, {1}};
    static_assert(machine::device_count == 2);
    return *all;
}

bool is_primary(std::size_t number) {
    return number < machine::device_count;
}

// The calling thread's, with the current one last. It outlives the thread's other variables.
std::vector<std::size_t>& context_stack() {
    thread_local auto* const stack = new std::vector<std::size_t>;
    std::vector<std::size_t>& numbers = *stack;
    runtime::ThreadState& thread = runtime::this_thread();
    if (std::exchange(thread.has_used_runtime, false) &&
        (numbers.empty() || contexts()[numbers.back()].device != thread.device)) {
        if (!numbers.empty()) numbers.pop_back();
        numbers.push_back(thread.device);
        Context& primary = contexts()[thread.device];
        if (!std::exchange(primary.is_used_by_runtime, true)) ++primary.users;
    }
    return numbers;
}

CUcontext handle_of(std::size_t number) {
    return reinterpret_cast<CUcontext>(first_context + number);
}

std::size_t number_of(const Call& call, CUcontext handle) {
    const std::size_t number = runtime::address_of(handle) - first_context;
    call.require(number < contexts().size(), "api-misuse/handle-never-created",
                 "was given a context that was never created", invalid_context);
    if (!is_primary(number) && contexts()[number].users == 0)
        call.refuse_destroyed(invalid_context, "context", "a context", contexts()[number].created_at);
    return number;
}

void push(std::size_t number) {
    context_stack().push_back(number);
    runtime::this_thread().device = contexts()[number].device;
}

void pop() {
    std::vector<std::size_t>& stack = context_stack();
    if (!stack.empty()) stack.pop_back();
    if (!stack.empty()) runtime::this_thread().device = contexts()[stack.back()].device;
}

// What it owned needs no freeing, and its streams and events no destroying.
void clear_out(Call& call, Context& context) {
    call.runtime.host_waited(call, call.runtime.streams.everything_on(context.device));
    call.runtime.devices.flush_printed();
    for (machine::Region* region : std::exchange(context.allocations, {})) {
        if (!region->freed) runtime::release_region(call, *region);
    }
    call.runtime.host_detectors.handles = {};
}

CUresult without_context(const char* name, const std::function<void(Call&)>& body) {
    return enter(name, body, Needs::initialisation);
}

CUresult with_primary(const char* name, CUdevice device, const std::function<void(Call&, Context&)>& body) {
    return without_context(name, [&](Call& call) {
        call.require_device(device);
        context_stack();
        body(call, contexts()[device]);
    });
}

CUresult create_context(CUcontext* handle, CUdevice device) {
    return without_context("cuCtxCreate", [&](Call& call) {
        call.require_device(device);
        call.out(handle) = handle_of(contexts().size());
        contexts().push_back({device, 1, call.stack});
        push(contexts().size() - 1);
    });
}

CUresult destroy_context(const char* name, CUcontext handle) {
    return without_context(name, [&](Call& call) {
        const std::size_t number = number_of(call, handle);
        call.require(!is_primary(number), "api-misuse/invalid-argument",
                     "cannot destroy a primary context. Use cuDevicePrimaryCtxRelease", invalid_context);
        contexts()[number].users = 0;
        clear_out(call, contexts()[number]);
        if (!context_stack().empty() && context_stack().back() == number) pop();
    });
}

}  // namespace

void require_context(const Call& call) {
    call.require(
        !context_stack().empty(), "api-misuse/no-current-context",
        "needs a current context, and this thread has none. Call cuCtxCreate, or cuDevicePrimaryCtxRetain "
        "and then cuCtxSetCurrent. Each thread needs its own cuCtxSetCurrent",
        invalid_context);
    number_of(call, handle_of(context_stack().back()));
}

void adopt_allocations(const Call& call, std::size_t first_region) {
    auto& regions = call.runtime.devices.memory().regions();
    for (std::size_t index = first_region; index < regions.size(); ++index) {
        machine::Region& region = regions[index];
        if (region.allocated_at.empty() || context_stack().empty()) continue;
        region.freed_by = region.freed_by                                ? "cuArrayDestroy"
                          : region.kind == machine::Region::Kind::pinned ? "cuMemFreeHost"
                                                                         : "cuMemFree";
        contexts()[context_stack().back()].allocations.push_back(&region);
    }
}

#if CUDA_VERSION >= 13000
WARPBOOK_ENTRY CUresult cuCtxCreate(CUcontext* handle, CUctxCreateParams*, unsigned, CUdevice device) {
    return create_context(handle, device);
}
#else
WARPBOOK_ENTRY CUresult cuCtxCreate(CUcontext* handle, unsigned, CUdevice device) {
    return create_context(handle, device);
}
#endif

WARPBOOK_ENTRY CUresult cuCtxDestroy(CUcontext handle) {
    return destroy_context("cuCtxDestroy", handle);
}

WARPBOOK_ENTRY CUresult cuCtxDetach(CUcontext handle) {
    return destroy_context(__func__, handle);
}

WARPBOOK_ENTRY CUresult cuCtxPushCurrent(CUcontext handle) {
    return without_context("cuCtxPushCurrent", [&](Call& call) { push(number_of(call, handle)); });
}

WARPBOOK_ENTRY CUresult cuCtxPopCurrent(CUcontext* handle) {
    return without_context("cuCtxPopCurrent", [&](Call& call) {
        if (context_stack().empty()) call.fail(invalid_context);
        if (handle) *handle = handle_of(context_stack().back());
        pop();
    });
}

WARPBOOK_ENTRY CUresult cuCtxSetCurrent(CUcontext handle) {
    return without_context(__func__, [&](Call& call) {
        const std::size_t number = handle ? number_of(call, handle) : 0;
        pop();
        if (handle) push(number);
    });
}

// Programs ask these two to find out whether there is a context, so that is no mistake.
WARPBOOK_ENTRY CUresult cuCtxGetCurrent(CUcontext* handle) {
    return without_context(__func__, [&](Call& call) {
        call.out(handle) = context_stack().empty() ? nullptr : handle_of(context_stack().back());
    });
}

WARPBOOK_ENTRY CUresult cuCtxGetDevice(CUdevice* device) {
    return without_context(__func__, [&](Call& call) {
        if (context_stack().empty()) call.fail(invalid_context);
        call.out(device) = call.device;
    });
}

WARPBOOK_ENTRY CUresult cuCtxGetApiVersion(CUcontext, unsigned* version) {
    constexpr unsigned since_cuda_3_2 = 3020;
    return without_context(__func__, [&](Call& call) { call.out(version) = since_cuda_3_2; });
}

WARPBOOK_ENTRY CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
    return enter(__func__, [&](Call& call) {
        pass_on(call, cudaDeviceEnablePeerAccess(contexts()[number_of(call, peer)].device, flags));
    });
}

WARPBOOK_ENTRY CUresult cuDevicePrimaryCtxRetain(CUcontext* handle, CUdevice device) {
    return with_primary(__func__, device, [&](Call& call, Context& context) {
        call.out(handle) = handle_of(device);
        ++context.users;
    });
}

WARPBOOK_ENTRY CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    return with_primary("cuDevicePrimaryCtxRelease", device, [&](Call& call, Context& context) {
        if (context.users == 0) call.fail(invalid_context);
        if (--context.users == 0) clear_out(call, context);
    });
}

WARPBOOK_ENTRY CUresult cuDevicePrimaryCtxReset(CUdevice device) {
    return with_primary("cuDevicePrimaryCtxReset", device, [&](Call& call, Context&) {
        call.move_to(device);
        call.runtime.reset_device(call);
    });
}

WARPBOOK_ENTRY CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
    return with_primary("cuDevicePrimaryCtxSetFlags", device,
                        [&](Call& call, Context&) { call.runtime.devices.settings(device).flags = flags; });
}

WARPBOOK_ENTRY CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* is_active) {
    return with_primary(__func__, device, [&](Call& call, Context& context) {
        call.out(flags) = call.runtime.devices.settings(device).flags;
        call.out(is_active) = context.users > 0 ? 1 : 0;
    });
}

WARPBOOK_AS_RUNTIME(cuCtxSynchronize, cudaDeviceSynchronize, context);
WARPBOOK_AS_RUNTIME(cuCtxSetLimit, cudaDeviceSetLimit, context);
WARPBOOK_AS_RUNTIME(cuCtxGetLimit, cudaDeviceGetLimit, context);
WARPBOOK_AS_RUNTIME(cuCtxGetFlags, cudaGetDeviceFlags, context);
WARPBOOK_AS_RUNTIME(cuCtxSetCacheConfig, cudaDeviceSetCacheConfig, context);
WARPBOOK_AS_RUNTIME(cuCtxGetCacheConfig, cudaDeviceGetCacheConfig, context);
WARPBOOK_AS_RUNTIME(cuCtxGetStreamPriorityRange, cudaDeviceGetStreamPriorityRange, context);
WARPBOOK_AS_RUNTIME(cuCtxResetPersistingL2Cache, cudaCtxResetPersistingL2Cache, context);

}  // namespace warpbook::simulator::libraries::driver
