// The card's ceilings, timed as any yardstick is, and the limits that its attributes give. This is a check
// with no answer, for a GPU only; toolchain/ceilings.cpp runs it.
#include <cublas_v2.h>
#include <dlfcn.h>

#include <array>
#include <cstdint>

#include "harness/buffers/allocation.hpp"
#include "harness/harness.hpp"
#include "harness/session/device.hpp"
#include "harness/session/session.hpp"
#include "yardsticks.hpp"

using namespace warpbook::harness;
namespace report = warpbook::report;

namespace {

// Operations that a multiprocessor finishes in a clock cycle; a multiply-add is two.
struct Generation {
    int capability;
    int fp32;
    int tensor;  // Dense, with FP16 inputs.
};

constexpr Generation generations[] = {
    {70, 128, 1024}, {75, 128, 1024}, {80, 128, 2048},  {86, 256, 1024},
    {89, 256, 1024}, {90, 256, 4096}, {100, 256, 8192}, {120, 256, 1024},
};

double attribute(cudaDeviceAttr which) {
    int value = 0;
    require(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

void send_limit(const char* resource, double rate) {
    Session::current().send(report::Counter{resource, rate});
}

// CUDA knows only which CUDA the driver supports. The management library knows the driver's own version.
std::string driver_version() {
    void* library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
    if (!library) return "";
    const auto start = reinterpret_cast<int (*)()>(dlsym(library, "nvmlInit_v2"));
    const auto ask = reinterpret_cast<int (*)(char*, unsigned)>(dlsym(library, "nvmlSystemGetDriverVersion"));
    std::array<char, 96> version{};
    return start && ask && start() == 0 && ask(version.data(), version.size()) == 0 ? version.data() : "";
}

void require_blas(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS)
        Session::current().give_up(text("cuBLAS failed with ", cublasGetStatusName(status), "."));
}

}  // namespace

TEST_CASE("the driver and the limits") {
    if (const std::string version = driver_version(); !version.empty())
        Session::current().send(report::Remark{.text = version, .topic = report::driver_version_topic});

    // Clock rates are in kHz, and the memory transfers twice in each cycle.
    send_limit("memory",
               2e3 * attribute(cudaDevAttrMemoryClockRate) * attribute(cudaDevAttrGlobalMemoryBusWidth) / 8);
    const double cycles = 1e3 * attribute(cudaDevAttrClockRate) * attribute(cudaDevAttrMultiProcessorCount);
    const double capability =
        10 * attribute(cudaDevAttrComputeCapabilityMajor) + attribute(cudaDevAttrComputeCapabilityMinor);
    for (const Generation& generation : generations) {
        if (generation.capability != capability) continue;
        send_limit("fp32", cycles * generation.fp32);
        send_limit("tensor", cycles * generation.tensor);
    }
}

TEST_CASE("a copy within the device") {
    for (const int bytes : timed_length(2, 1 << 30)) {
        const Allocation from(Memory::device, bytes);
        const Allocation to(Memory::device, bytes);
        from.fill(0, bytes, 0x5A);
        Benchmark({.bytes = 2.0 * bytes}).yardstick("memory", [&] {
            require(cudaMemcpyAsync(to.start(), from.start(), bytes, cudaMemcpyDeviceToDevice));
        });
    }
}

TEST_CASE("a copy from pinned memory") {
    for (const int bytes : timed_length(1, 1 << 28)) {
        const Allocation from(Memory::pinned, bytes);
        const Allocation to(Memory::device, bytes);
        from.fill(0, bytes, 0x5A);
        Benchmark({.bytes = 1.0 * bytes}).yardstick("link", [&] {
            require(cudaMemcpyAsync(to.start(), from.start(), bytes, cudaMemcpyHostToDevice));
        });
    }
}

TEST_CASE("multiply-adds on registers") {
    for (const int n : timed_length(sizeof(float), 1 << 21)) {
        const auto out = output<float>("out", n);
        const auto work = [&] { YARDSTICK(multiply_add)(out.device(), n); };
        const auto verify = [&] { expect_close(out, std::vector<double>(n, 1.0), roundings(16, 1.0)); };
        Benchmark({.flops = 2.0 * multiply_adds_per_thread * n}).yardstick("fp32", work, verify);
    }
}

TEST_CASE("a matrix product on the tensor cores") {
    constexpr int n = 4096;
    // As FP16 these are numbers between 1/8 and 1. Zeros would draw less power, and so run faster.
    const auto a = input("a", random_values<std::uint16_t>(n * n, 0x3000, 0x3BFF));
    const auto b = input("b", random_values<std::uint16_t>(n * n, 0x3000, 0x3BFF));
    const auto c = workspace<float>("c", n * n);
    cublasHandle_t handle = nullptr;
    require_blas(cublasCreate(&handle));
    const float one = 1.0f;
    const float zero = 0.0f;
    Benchmark({.flops = 2.0 * n * n * n}).yardstick("tensor", [&] {
        require_blas(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one, a.device(), CUDA_R_16F, n,
                                  b.device(), CUDA_R_16F, n, &zero, c.device(), CUDA_R_32F, n,
                                  CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    });
    require_blas(cublasDestroy(handle));
}
