// The driver API, with a module that NVRTC compiles.
#include <cuda.h>
#include <nvrtc.h>

#include <string>

#include "../show.hpp"
#include "../topics.hpp"

namespace {

void show_result(CUresult result) {
    const char* name = nullptr;
    cuGetErrorName(result, &name);
    ::show_result(name);
}
void show_result(nvrtcResult result) {
    ::show_result(nvrtcGetErrorString(result));
}
using ::show_result;

constexpr const char* source = R"(
    __device__ int offset = 5;
    extern "C" __global__ void add(int* data, char small, double large) { data[threadIdx.x] = threadIdx.x + offset + small + large; }
    template <int factor> __global__ void scale(int* data) { data[threadIdx.x] *= factor; }
)";

std::string compiled(std::string& lowered) {
    section("NVRTC");
    nvrtcProgram program = nullptr;
    SHOW(nvrtcCreateProgram(&program, "int broken(", "broken.cu", 0, nullptr, nullptr));
    SHOW(nvrtcCompileProgram(program, 0, nullptr));
    SHOW(nvrtcDestroyProgram(&program));
    SHOW(nvrtcCreateProgram(&program, source, "kernels.cu", 0, nullptr, nullptr));
    SHOW(nvrtcAddNameExpression(program, "scale<3>"));
    const char* const options[] = {"--gpu-architecture=compute_80", "--nonsense"};
    SHOW(nvrtcCompileProgram(program, 2, options));
    SHOW(nvrtcCompileProgram(program, 1, options));
    const char* name = "";
    SHOW(nvrtcGetLoweredName(program, "scale<3>", &name));
    SHOW((lowered = name).c_str());
    size_t bytes = 0;
    SHOW(nvrtcGetPTXSize(program, &bytes));
    std::string ptx(bytes, '\0');
    SHOW(nvrtcGetPTX(program, ptx.data()));
    SHOW(nvrtcDestroyProgram(&program));
    return ptx;
}

void contexts() {
    section("contexts");
    int number = 0;
    CUdevice device = 0;
    CUcontext context = nullptr, current = nullptr;
    CUdeviceptr memory = 0;
    SHOW(cuMemAlloc(&memory, 4));
    SHOW(cuInit(1));
    SHOW(cuInit(0));
    SHOW(cuDeviceGet(&device, 99));
    SHOW(cuDeviceGet(&device, 0));
    SHOW(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device));
    SHOW(number);
    SHOW(cuMemAlloc(&memory, 4));
    SHOW(cuCtxSynchronize());
    SHOW(cuCtxPopCurrent(&current));
    SHOW(cuCtxGetCurrent(&current));
    SHOW(current == nullptr);
#if CUDA_VERSION >= 13000
    cuCtxCreate(&context, nullptr, 0, device);
#else
    cuCtxCreate(&context, 0, device);
#endif
    SHOW(cuMemAlloc(&memory, 4));
    SHOW(cuCtxPopCurrent(&current));
    SHOW(current == context);
    SHOW(cuCtxPushCurrent(context));
    SHOW(cuCtxDestroy(context));
    SHOW(cuMemAlloc(&memory, 4));
    SHOW(cudaFree(nullptr));
    SHOW(cuCtxGetCurrent(&current));
    SHOW(cuDevicePrimaryCtxRetain(&context, device));
    SHOW(current == context);
}

void memory_and_streams() {
    section("memory");
    CUdeviceptr memory = 0, base = 0;
    size_t bytes = 0;
    char host[16] = {};
    SHOW(cuMemAlloc(&memory, 0));
    SHOW(cuMemAlloc(&memory, size_t{1} << 50));
    SHOW(cuMemAlloc(&memory, 16));
    SHOW(cuMemsetD32(memory, 0x01020304, 4));
    SHOW(cuMemsetD16(memory + 4, 0xABCD, 2));
    SHOW(cuMemsetD8(memory + 9, 7, 2));
    SHOW(cuMemsetD32(memory + 1, 0, 1));
    SHOW(cuMemcpyDtoD(memory + 12, memory + 4, 4));
    SHOW(cuMemcpyDtoH(host, memory, 16));
    SHOW_BYTES(host, 16);
    SHOW(cuMemGetAddressRange(&base, &bytes, memory + 5));
    SHOW(base == memory && bytes == 16);
    unsigned type = 0;
    SHOW(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, memory));
    SHOW(type);
    SHOW(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, reinterpret_cast<CUdeviceptr>(host)));
    section("streams");
    CUstream stream = nullptr;
    CUevent start = nullptr, stop = nullptr;
    float milliseconds = 0;
    SHOW(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    SHOW(cuEventCreate(&start, 0));
    SHOW(cuEventCreate(&stop, 0));
    SHOW(cuEventElapsedTime(&milliseconds, start, stop));
    SHOW(cuEventRecord(start, stream));
    SHOW(cuMemsetD8Async(memory, 1, 16, stream));
    SHOW(cuEventRecord(stop, stream));
    SHOW(cuEventSynchronize(stop));
    SHOW(cuEventElapsedTime(&milliseconds, start, stop));
    SHOW(cuStreamQuery(stream));
    SHOW(cuStreamDestroy(stream));
    SHOW(cuMemFree(memory));
    SHOW(cuMemFree(memory));
    SHOW(cudaGetLastError());
}

void modules(const std::string& ptx, const std::string& lowered) {
    section("modules");
    CUmodule module = nullptr;
    CUfunction add = nullptr, scale = nullptr;
    CUdeviceptr data = 0, offset = 0;
    size_t bytes = 0;
    SHOW(cuModuleLoad(&module, "/no/such/file.ptx"));
    SHOW(cuModuleLoadData(&module, "nonsense"));
    SHOW(cuModuleLoadData(&module, ptx.c_str()));
    SHOW(cuModuleGetFunction(&scale, module, "scale"));
    SHOW(cuModuleGetFunction(&scale, module, lowered.c_str()));
    SHOW(cuModuleGetFunction(&add, module, "add"));
    SHOW(cuModuleGetGlobal(&offset, &bytes, module, "absent"));
    SHOW(cuModuleGetGlobal(&offset, &bytes, module, "offset"));
    SHOW(bytes);
    section("launches");
    cuMemAlloc(&data, 16);
    struct {
        CUdeviceptr data;
        char small;
        double large;
    } packed{data, 2, 100};
    void* arguments[] = {&packed.data, &packed.small, &packed.large};
    int host[4] = {};
    SHOW(cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuLaunchKernel(scale, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
    cuMemcpyDtoH(host, data, 16);
    SHOW_BYTES(host, 16);
    bytes = sizeof packed;
    void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                     CU_LAUNCH_PARAM_END};
    SHOW(cuMemsetD32(offset, 9, 1));
    SHOW(cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, nullptr, nullptr, extra));
    cuMemcpyDtoH(host, data, 16);
    SHOW_BYTES(host, 16);
    SHOW(cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, extra));
    SHOW(cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, nullptr, nullptr, nullptr));
    SHOW((bytes = 64, cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, nullptr, nullptr, extra)));
    SHOW(cuLaunchKernel(add, 0, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuLaunchKernel(add, 1, 1, 1, 2000, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuLaunchKernel(nullptr, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuFuncGetAttribute(host, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, add));
    SHOW(host[0]);
    packed.data = 0;
    SHOW(cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuCtxSynchronize());
    SHOW(cuMemAlloc(&data, 16));
}

}  // namespace

void topic::driver() {
    std::string lowered;
    const std::string ptx = compiled(lowered);
    contexts();
    memory_and_streams();
    modules(ptx, lowered);
}

void topic::driver_error_names() {
    section("name");
    for (int number = 0; number < 1000; ++number) {
        const char *name = nullptr, *text = nullptr;
        if (cuGetErrorName(static_cast<CUresult>(number), &name) != CUDA_SUCCESS) continue;
        cuGetErrorString(static_cast<CUresult>(number), &text);
        std::printf("%d = %s: %s\n", number, name, text);
    }
}
