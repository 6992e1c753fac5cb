#include "simulator/libraries/driver/driver.hpp"

#include <dlfcn.h>

#include <cstdlib>

namespace warpbook::simulator::libraries::driver {
namespace {

const char* drivers_name_for(cudaError_t error) {
    const char* name = nullptr;
    return cuGetErrorName(static_cast<CUresult>(error), &name) == CUDA_SUCCESS ? name : "an error";
}

}  // namespace

CUresult enter(const char* name, const std::function<void(Call&)>& body, Needs needs) {
    runtime::ThreadState& thread = runtime::this_thread();
    const char* const outer =
        std::exchange(thread.driver_call, thread.driver_call ? thread.driver_call : name);
    const auto outer_names = std::exchange(thread.error_name, drivers_name_for);
    const auto checked = [&](Call& call) {
        call.require(needs == Needs::nothing || call.runtime.is_initialised,
                     "api-misuse/driver-not-initialised",
                     "was called before cuInit. Unlike the runtime, the driver API does not start by itself: "
                     "call cuInit(0) first",
                     as_runtimes(CUDA_ERROR_NOT_INITIALIZED));
        if (needs == Needs::context) require_context(call);
        const std::size_t regions = call.runtime.devices.memory().regions().size();
        body(call);
        if (needs == Needs::context) adopt_allocations(call, regions);
    };
    const cudaError_t error = runtime::enter(
        name, checked, needs == Needs::context ? runtime::Needs::context : runtime::Needs::nothing);
    thread.driver_call = outer;
    thread.error_name = outer_names;
    return static_cast<CUresult>(error);
}

WARPBOOK_ENTRY CUresult cuInit(unsigned flags) {
    const auto body = [&](Call& call) {
        call.require(flags == 0, "needs 0 for its flags");
        // Under `exec`, this may be all that shows that a program has used the simulator.
        if (!std::exchange(call.runtime.is_initialised, true) &&
            std::getenv(report::channel_folder_variable) != nullptr)
            report::send(report::CaseStarted{program_invocation_name});
    };
    return enter(__func__, body, Needs::nothing);
}

// Gives the newest version of a function, which is the one that this toolkit's header names. For one that the
// simulator lacks, `exec` has a stand-in that says so when it is called.
WARPBOOK_ENTRY CUresult cuGetProcAddress(const char* name, void** function, int, cuuint64_t,
                                         CUdriverProcAddressQueryResult* status) {
    if (!name || !function) return CUDA_ERROR_INVALID_VALUE;
    *function = nullptr;
    Dl_info simulator{};
    dladdr(reinterpret_cast<void*>(&drivers_name_for), &simulator);
    for (const char* file : {simulator.dli_fname, "libcuda.so.1"}) {
        void* const library = dlopen(file, RTLD_NOW | RTLD_NOLOAD);
        for (const char* suffix : {"_v4", "_v3", "_v2", ""}) {
            if (library && !*function) *function = dlsym(library, (std::string(name) + suffix).c_str());
        }
    }
    if (status) *status = *function ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}

// How a program reaches the driver's functions without linking to it. The number of a version plays no part.
WARPBOOK_ENTRY cudaError_t cudaGetDriverEntryPoint(const char* name, void** function,
                                                   unsigned long long flags,
                                                   cudaDriverEntryPointQueryResult* status) {
    return as_runtimes(cuGetProcAddress(name, function, CUDA_VERSION, flags, Recast{status}));
}

WARPBOOK_ENTRY cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned,
                                                            unsigned long long flags,
                                                            cudaDriverEntryPointQueryResult* status) {
    return as_runtimes(cuGetProcAddress(name, function, CUDA_VERSION, flags, Recast{status}));
}

// NVIDIA's own runtime and libraries ask for these tables of private functions, and take this for "no GPU".
WARPBOOK_ENTRY CUresult cuGetExportTable(const void**, const CUuuid*) {
    const auto body = [](Call& call) {
        call.runtime.reporter.remark(
            {{},
             "A part of this program carries its own copy of NVIDIA's runtime, as CuPy and PyTorch do. The "
             "simulator cannot take that copy's place, so that part finds no GPU."});
    };
    enter(__func__, body, Needs::nothing);
    return CUDA_ERROR_NOT_SUPPORTED;
}

WARPBOOK_ENTRY CUresult cuDeviceGet(CUdevice* device, int number) {
    const auto body = [&](Call& call) {
        call.require_device(number);
        call.out(device) = number;
    };
    return enter(__func__, body, Needs::initialisation);
}

namespace {

CUresult describe_device(const char* name, CUdevice device,
                         const std::function<void(Call&, const cudaDeviceProp&)>& give) {
    const auto body = [&](Call& call) {
        cudaDeviceProp properties{};
        pass_on(call, cudaGetDeviceProperties(&properties, device));
        give(call, properties);
    };
    return enter(name, body, Needs::initialisation);
}

}  // namespace

WARPBOOK_ENTRY CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
    return describe_device(__func__, device, [&](Call& call, const cudaDeviceProp& properties) {
        call.require(name && length > 0, "needs room for its result");
        name[std::string_view(properties.name).copy(name, length - 1)] = '\0';
    });
}

WARPBOOK_ENTRY CUresult cuDeviceTotalMem(std::size_t* bytes, CUdevice device) {
    return describe_device("cuDeviceTotalMem", device, [&](Call& call, const cudaDeviceProp& properties) {
        call.out(bytes) = properties.totalGlobalMem;
    });
}

WARPBOOK_ENTRY CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
    return describe_device("cuDeviceGetUuid", device, [&](Call& call, const cudaDeviceProp& properties) {
        call.out(uuid) = properties.uuid;
    });
}

WARPBOOK_ENTRY CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
    return describe_device(__func__, device, [&](Call& call, const cudaDeviceProp& properties) {
        call.out(major) = properties.major;
        call.out(minor) = properties.minor;
    });
}

WARPBOOK_AS_RUNTIME(cuDriverGetVersion, cudaDriverGetVersion, nothing);
WARPBOOK_AS_RUNTIME(cuDeviceGetCount, cudaGetDeviceCount, initialisation);
WARPBOOK_AS_RUNTIME(cuDeviceGetAttribute, cudaDeviceGetAttribute, initialisation);
WARPBOOK_AS_RUNTIME(cuDeviceGetPCIBusId, cudaDeviceGetPCIBusId, initialisation);
WARPBOOK_AS_RUNTIME(cuDeviceGetByPCIBusId, cudaDeviceGetByPCIBusId, initialisation);
WARPBOOK_AS_RUNTIME(cuDeviceCanAccessPeer, cudaDeviceCanAccessPeer, initialisation);

WARPBOOK_AS_RUNTIME(cuStreamCreate, cudaStreamCreateWithFlags, context);
WARPBOOK_AS_RUNTIME(cuStreamCreateWithPriority, cudaStreamCreateWithPriority, context);
WARPBOOK_AS_RUNTIME(cuStreamDestroy, cudaStreamDestroy, initialisation);
WARPBOOK_AS_RUNTIME(cuStreamGetFlags, cudaStreamGetFlags, initialisation);
WARPBOOK_AS_RUNTIME(cuStreamGetPriority, cudaStreamGetPriority, initialisation);
WARPBOOK_AS_RUNTIME(cuStreamSynchronize, cudaStreamSynchronize, initialisation);
WARPBOOK_AS_RUNTIME(cuStreamQuery, cudaStreamQuery, initialisation);
WARPBOOK_AS_RUNTIME(cuStreamWaitEvent, cudaStreamWaitEvent, initialisation);
WARPBOOK_AS_RUNTIME(cuStreamAddCallback, cudaStreamAddCallback, initialisation);
WARPBOOK_AS_RUNTIME(cuLaunchHostFunc, cudaLaunchHostFunc, initialisation);
WARPBOOK_AS_RUNTIME(cuEventCreate, cudaEventCreateWithFlags, context);
WARPBOOK_AS_RUNTIME(cuEventDestroy, cudaEventDestroy, initialisation);
WARPBOOK_AS_RUNTIME(cuEventRecord, cudaEventRecord, initialisation);
WARPBOOK_AS_RUNTIME(cuEventSynchronize, cudaEventSynchronize, initialisation);
WARPBOOK_AS_RUNTIME(cuEventQuery, cudaEventQuery, initialisation);
WARPBOOK_AS_RUNTIME(cuEventElapsedTime, cudaEventElapsedTime, initialisation);
WARPBOOK_AS_RUNTIME(cuStreamBeginCapture, cudaStreamBeginCapture, initialisation);
WARPBOOK_AS_RUNTIME(cuStreamEndCapture, cudaStreamEndCapture, initialisation);
WARPBOOK_AS_RUNTIME(cuGraphInstantiateWithFlags, cudaGraphInstantiateWithFlags, context);
WARPBOOK_AS_RUNTIME(cuGraphLaunch, cudaGraphLaunch, initialisation);
WARPBOOK_AS_RUNTIME(cuGraphExecDestroy, cudaGraphExecDestroy, initialisation);
WARPBOOK_AS_RUNTIME(cuGraphDestroy, cudaGraphDestroy, initialisation);

}  // namespace warpbook::simulator::libraries::driver
