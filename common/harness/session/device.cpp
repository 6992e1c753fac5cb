#include "harness/session/device.hpp"

#include "harness/buffers/storage.hpp"
#include "harness/session/session.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {
namespace {

struct Fault {
    cudaError_t error;
    report::Cause cause;
    const char* title;
};

constexpr Fault faults[] = {
    {cudaErrorIllegalAddress, "out-of-bounds/illegal-address", "A kernel used an address outside its memory"},
    {cudaErrorInvalidAddressSpace, "out-of-bounds/illegal-address",
     "A kernel used an address outside its memory"},
    {cudaErrorMisalignedAddress, "misaligned/address", "Misaligned access"},
    {cudaErrorAssert, "assert/kernel", "An assertion failed in a kernel"},
    {cudaErrorLaunchTimeout, "timeout/watchdog", "A kernel ran for too long"},
    {cudaErrorInvalidConfiguration, "launch-config/refused", "The launch was refused"},
    {cudaErrorLaunchOutOfResources, "launch-config/too-many-registers", "The launch was refused"},
    {cudaErrorLaunchFailure, "crash/kernel-failed", "A kernel crashed"},
    {cudaErrorIllegalInstruction, "crash/kernel-failed", "A kernel crashed"},
    {cudaErrorHardwareStackError, "crash/stack-overflow", "A kernel overran its stack"},
};

// Why the GPU cannot be used.
struct Obstacle {
    cudaError_t error;
    const char* explanation;
};

constexpr Obstacle obstacles[] = {
    {cudaErrorInsufficientDriver,
     "Its driver is missing, or older than the CUDA Toolkit needs. Update the driver, or install an older "
     "toolkit"},
    {cudaErrorUnsupportedPtxVersion,
     "Its driver is older than the CUDA Toolkit. Update the driver, or install an older toolkit"},
    {cudaErrorNoKernelImageForDevice, "This CUDA Toolkit makes no code for it. An older toolkit may"},
    {cudaErrorSystemDriverMismatch,
     "The driver's parts have different versions. A restart usually mends that"},
    {cudaErrorNoDevice, "CUDA sees no device. Look at CUDA_VISIBLE_DEVICES"},
    {cudaErrorDevicesUnavailable, "Another program has it to itself"},
    {cudaErrorMemoryAllocation, "It has too little free memory. `nvidia-smi` shows what is using it"},
};

std::string described(cudaError_t error) {
    return text(cudaGetErrorName(error), " (", cudaGetErrorString(error), ")");
}

void end_if_known(cudaError_t error) {
    Session& session = Session::current();
    for (const Fault& fault : faults) {
        if (fault.error != error) continue;
        session.fail({.cause = fault.cause,
                      .title = fault.title,
                      .message = text("CUDA reported ", described(error), ".")});
    }
    if (session.settings.run != Run::measure) return;
    for (const Obstacle& obstacle : obstacles) {
        if (obstacle.error != error) continue;
        session.give_up(text(obstacle.explanation, " (", cudaGetErrorName(error), ")."));
    }
}

}  // namespace

void require(cudaError_t error) {
    if (error == cudaSuccess) return;
    end_if_known(error);
    Session::current().give_up(text("A CUDA call of the check itself failed with ", described(error), "."));
}

void require_usable_gpu() {
    const cudaError_t error = cudaFree(nullptr);  // Starts the runtime, and does nothing else.
    if (error == cudaSuccess) return;
    end_if_known(error);
    Session::current().give_up(text("CUDA reported ", described(error), "."));
}

void wait_for_device() {
    const Session::Pause pause;
    Session& session = Session::current();
    cudaError_t error = cudaDeviceSynchronize();
    if (session.errors_expected) return;
    if (error == cudaSuccess) error = cudaGetLastError();
    if (error == cudaSuccess) return;
    end_if_known(error);
    session.fail({.cause = "api-misuse/unchecked-error",
                  .title = "A CUDA error went unnoticed",
                  .message = text("One of your CUDA calls or launches failed with ", described(error),
                                  ". Wrap each call in CUDA_CHECK to see which.")});
}

void settle() {
    const Session::Pause pause;
    Session& session = Session::current();
    session.test.has_expectation = true;
    wait_for_device();
    if (session.errors_expected) return;
    for (const Storage* buffer : session.buffers) buffer->require_intact();
}

void judge_leaks() {
    Session& session = Session::current();
    if (session.errors_expected) return;
    wait_for_device();
    if (session.settings.probe) session.settings.probe->require_no_leaks();
}

}  // namespace warpbook::harness
