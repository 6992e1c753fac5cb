// Launching kernels, and asking about them.
#include <utility>

#include "simulator/runtime/launch/launching.hpp"
#include "simulator/runtime/peers.hpp"
#include "simulator/runtime/streams/capture.hpp"
#include "simulator/runtime/streams/scheduling.hpp"

namespace warpbook::simulator::runtime {
namespace {

// What stood between <<< and >>>. An argument of the launch may itself launch a kernel, hence a stack.
struct PushedConfiguration {
    dim3 grid;
    dim3 block;
    std::size_t dynamic_shared_bytes;
    void* stream;
    void* caller;
};

struct PushedStack {
    std::array<PushedConfiguration, 16> entries{};
    std::size_t depth = 0;

    PushedConfiguration& top() { return entries[depth % entries.size()]; }
};

thread_local PushedStack pushed;
// The stubs that nvcc writes between <<< >>> and the launch have the kernel's line, and not the launch's.
thread_local void* launch_site = nullptr;

void launch(Call& call, const LaunchRequest& request, cudaStream_t handle) {
    call.counted = false;
    if (launch_site) call.stack.insert(call.stack.begin(), std::exchange(launch_site, nullptr));
    Stream& stream = call.stream(handle);
    if (is_captured(call, stream)) {
        require_own_stream(call, stream);
        // From CUDA 13 on, a launch that is refused breaks the capture.
        stream.captured.capture->invalidated = CUDART_VERSION >= 13000;
        capture_node(stream, kernel_node(call, request));
        stream.captured.capture->invalidated = false;
        return;
    }
    const Work work = prepare_launch(call, request);
    call.runtime.devices.flush_printed();
    submit(call, stream, work);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): nvcc chooses these names.
WARPBOOK_ENTRY unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes,
                                                    void* stream) {
    ++pushed.depth;
    const machine::HostStack stack = wording::current_host_stack();
    pushed.top() = {grid, block, shared_bytes, stream, stack.empty() ? nullptr : stack.front()};
    return 0;
}

WARPBOOK_ENTRY cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes,
                                                      void** stream) {
    if (pushed.depth == 0) {
        return enter("A kernel", [](Call& call) {
            call.require(false, "api-misuse/kernel-called-without-launch",
                         "was called like a function, without <<< >>>", cudaErrorMissingConfiguration);
        });
    }
    const PushedConfiguration top = pushed.top();
    --pushed.depth;
    launch_site = top.caller;
    std::tie(*grid, *block, *shared_bytes, *stream) =
        std::tie(top.grid, top.block, top.dynamic_shared_bytes, top.stream);
    return cudaSuccess;
}

WARPBOOK_ENTRY cudaError_t __cudaGetKernel(const void** kernel, const void* host_symbol) {
    *kernel = host_symbol;
    return cudaSuccess;
}

WARPBOOK_ENTRY cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                              std::size_t shared_bytes, cudaStream_t stream) {
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
// NOLINTEND(bugprone-reserved-identifier)

WARPBOOK_ENTRY cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                            std::size_t shared_bytes, cudaStream_t stream) {
    return enter("The launch", [&](Call& call) {
        launch(call, {kernel, grid, block, shared_bytes, arguments}, stream);
    });
}

WARPBOOK_ENTRY cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block,
                                                       void** arguments, std::size_t shared_bytes,
                                                       cudaStream_t stream) {
    return enter(__func__, [&](Call& call) {
        launch(call, {kernel, grid, block, shared_bytes, arguments, true}, stream);
    });
}

WARPBOOK_ENTRY cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* kernel,
                                               void** arguments) {
    return enter("cudaLaunchKernelEx", [&](Call& call) {
        const LaunchRequest request = request_for(call, configuration, kernel, arguments);
        launch(call, request, configuration->stream);
    });
}

WARPBOOK_ENTRY cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* host_symbol) {
    return enter(__func__, [&](Call& call) {
        const Kernel& kernel = call.kernel(host_symbol);
        cudaFuncAttributes& out = call.out(attributes) = {};
        out.sharedSizeBytes = kernel.program->static_shared_bytes();
        out.localSizeBytes = kernel.resources ? kernel.resources->frame_bytes : kernel.program->local_bytes();
        out.maxThreadsPerBlock = most_threads(kernel);
        out.numRegs = registers_of(kernel);
        out.ptxVersion =
            (kernel.program->is_for_hopper() ? machine::small_hopper : machine::small_models.front())
                .compute_capability;
        out.binaryVersion = call.model().compute_capability;
        out.maxDynamicSharedSizeBytes = most_dynamic_shared_bytes(kernel);
        out.preferredShmemCarveout = kernel.preferred_carveout;
    });
}

WARPBOOK_ENTRY cudaError_t cudaFuncSetAttribute(const void* host_symbol, cudaFuncAttribute attribute,
                                                int value) {
    return enter(__func__, [&](Call& call) {
        Kernel& kernel = call.kernel(host_symbol);
        if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
            const bool fits =
                value >= 0 && value + static_cast<std::int64_t>(kernel.program->static_shared_bytes()) <=
                                  call.model().shared_bytes_on_request();
            call.require(fits, "api-misuse/too-much-shared-memory",
                         "asks for more shared memory than a block can have on this GPU");
            kernel.most_dynamic_shared_bytes = value;
        } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
            call.require(value >= -1 && value <= 100, "needs a carveout from 0 to 100 percent");
            kernel.preferred_carveout = value;
        } else if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) {
            kernel.allows_large_clusters = value != 0;
        } else if (attribute != cudaFuncAttributeClusterSchedulingPolicyPreference) {
            call.unsupported("a cluster's size that is set as an attribute of the kernel");
        }
    });
}

WARPBOOK_ENTRY cudaError_t cudaFuncSetCacheConfig(const void* host_symbol, cudaFuncCache) {
    return enter(__func__, [&](Call& call) { call.kernel(host_symbol); });
}

}  // namespace warpbook::simulator::runtime
