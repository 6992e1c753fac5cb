// Launching a module's kernels, and asking about them.
#include <fmt/format.h>

#include <cstring>

#include "simulator/libraries/driver/driver.hpp"
#include "simulator/machine/memory/addresses.hpp"
#include "simulator/runtime/launch/launching.hpp"

namespace warpbook::simulator::libraries::driver {
namespace {

const runtime::Kernel& kernel_for(const Call& call, CUfunction function) {
    call.require(call.runtime.registry.kernel(function) != nullptr, "api-misuse/not-a-kernel",
                 "was given a function that cuModuleGetFunction never gave. Did that call succeed?",
                 cudaErrorInvalidResourceHandle);
    return call.kernel(function);
}

// The address of each argument, from `extra`'s one buffer.
std::vector<void*> arguments_in(const Call& call, const runtime::Kernel& kernel, void** extra,
                                std::vector<char>& copy) {
    const char* buffer = nullptr;
    std::size_t bytes = 0;
    for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = static_cast<const char*>(extra[1]);
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) bytes = *static_cast<const std::size_t*>(extra[1]);
    }
    const runtime::ArgumentLayout layout = runtime::lay_out_arguments(kernel);
    const std::string complaint = fmt::format(
        "was given {} bytes of arguments, but {} takes {}. Check the number and the types of the arguments",
        bytes, machine::source_name(kernel.symbol), layout.bytes);
    // A struct may end in padding.
    call.require(bytes < layout.bytes + 16, "api-misuse/kernel-arguments", complaint,
                 cudaErrorLaunchOutOfResources);
    if (bytes < layout.bytes)
        call.report(wording::finding_for_call("api-misuse/kernel-arguments",
                                              fmt::format("Bad call of {}", call.name),
                                              call.name + (" " + complaint + ".")));
    copy.resize(std::max<std::size_t>(layout.bytes, bytes));
    if (buffer) std::memcpy(copy.data(), buffer, bytes);
    std::vector<void*> arguments;
    arguments.reserve(layout.places.size());
    for (const auto& [offset, size] : layout.places) arguments.push_back(copy.data() + offset);
    return arguments;
}

CUresult launch(const char* name, CUfunction function, const cudaLaunchConfig_t& configuration,
                void** arguments, void** extra) {
    return enter(name, [&](Call& call) {
        const runtime::Kernel& kernel = kernel_for(call, function);
        call.require(!arguments || !extra,
                     "was given its arguments twice: kernelParams or extra must be null");
        std::vector<char> copy;
        std::vector<void*> unpacked = extra ? arguments_in(call, kernel, extra, copy) : std::vector<void*>{};
        for (std::size_t i = 0; arguments && i < kernel.program->kernel().parameters.size(); ++i) {
            constexpr std::uint64_t lowest_address = 1 << 16;
            const std::uint64_t address = runtime::address_of(arguments[i]);
            call.require(
                address >= lowest_address && !machine::addresses::is_device(address),
                "api-misuse/kernel-arguments",
                fmt::format(
                    "needs the address of each argument, but entry {} of kernelParams is no address on the "
                    "host. Is an & missing, or an argument? Write void* arguments[] = {{&pointer, &count}}",
                    i));
        }
        const cudaError_t error =
            cudaLaunchKernelExC(&configuration, function, extra ? unpacked.data() : arguments);
        pass_on(call, error == cudaErrorInvalidConfiguration ? cudaErrorInvalidValue : error);
    });
}

}  // namespace

WARPBOOK_ENTRY CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                       unsigned x, unsigned y, unsigned z, unsigned shared_bytes,
                                       CUstream stream, void** arguments, void** extra) {
    return launch(__func__, function, {{grid_x, grid_y, grid_z}, {x, y, z}, shared_bytes, stream, nullptr, 0},
                  arguments, extra);
}

WARPBOOK_ENTRY CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                                  unsigned grid_z, unsigned x, unsigned y, unsigned z,
                                                  unsigned shared_bytes, CUstream stream, void** arguments) {
    cudaLaunchAttribute cooperative{};
    cooperative.id = cudaLaunchAttributeCooperative;
    cooperative.val.cooperative = 1;
    return launch(__func__, function,
                  {{grid_x, grid_y, grid_z}, {x, y, z}, shared_bytes, stream, &cooperative, 1}, arguments,
                  nullptr);
}

WARPBOOK_ENTRY CUresult cuLaunchKernelEx(const CUlaunchConfig* given, CUfunction function, void** arguments,
                                         void** extra) {
    if (!given) return CUDA_ERROR_INVALID_VALUE;
    static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute));
    return launch(__func__, function,
                  {{given->gridDimX, given->gridDimY, given->gridDimZ},
                   {given->blockDimX, given->blockDimY, given->blockDimZ},
                   given->sharedMemBytes,
                   given->hStream,
                   Recast{given->attrs},
                   given->numAttrs},
                  arguments, extra);
}

WARPBOOK_ENTRY CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
    return enter(__func__, [&](Call& call) {
        cudaFuncAttributes all{};
        pass_on(call, cudaFuncGetAttributes(&all, function));
        // In the order of the attributes. The later ones are about clusters.
        const std::array values{all.maxThreadsPerBlock,
                                static_cast<int>(all.sharedSizeBytes),
                                static_cast<int>(all.constSizeBytes),
                                static_cast<int>(all.localSizeBytes),
                                all.numRegs,
                                all.ptxVersion,
                                all.binaryVersion,
                                all.cacheModeCA,
                                all.maxDynamicSharedSizeBytes,
                                all.preferredShmemCarveout};
        call.require(attribute < CU_FUNC_ATTRIBUTE_MAX, "was given an attribute that it does not know");
        call.out(value) = attribute < values.size() ? values[attribute] : 0;
    });
}

WARPBOOK_ENTRY CUresult cuOccupancyMaxPotentialBlockSize(int* grid, int* block, CUfunction function,
                                                         CUoccupancyB2DSize shared_bytes_for,
                                                         std::size_t shared_bytes, int limit) {
    return enter(__func__, [&](Call& call) {
        const int most = runtime::most_threads(kernel_for(call, function));
        int most_resident = call.out(grid) = call.out(block) = 0;
        for (int threads = limit > 0 ? std::min(limit, most) : most; threads > 0;
             threads = (threads - 1) / machine::warp_size * machine::warp_size) {
            int blocks = 0;
            pass_on(call, cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                              &blocks, function, threads,
                              shared_bytes_for ? shared_bytes_for(threads) : shared_bytes));
            if (blocks * threads <= most_resident) continue;
            most_resident = blocks * threads;
            *block = threads;
            *grid = blocks * call.model().multiprocessors;
        }
    });
}

// PyCUDA calls this before each launch. Only cuLaunchGrid, which is not supported, would use the shape.
WARPBOOK_ENTRY CUresult cuFuncSetBlockShape(CUfunction function, int, int, int) {
    return enter(__func__, [&](Call& call) { kernel_for(call, function); });
}

WARPBOOK_AS_RUNTIME(cuFuncSetAttribute, cudaFuncSetAttribute, initialisation);
WARPBOOK_AS_RUNTIME(cuFuncSetCacheConfig, cudaFuncSetCacheConfig, initialisation);
WARPBOOK_AS_RUNTIME(cuOccupancyMaxActiveBlocksPerMultiprocessor,
                    cudaOccupancyMaxActiveBlocksPerMultiprocessor, context);

}  // namespace warpbook::simulator::libraries::driver
