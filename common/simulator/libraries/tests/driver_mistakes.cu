// `driver_mistakes NAME wrong` makes one mistake with the driver API or NVRTC, and `right` avoids it.
// The line that deserves the blame ends in a comment with the name.
#include <cuda.h>
#include <nvrtc.h>

#include <string>
#include <thread>

// clang-format off
const char* const source = R"(
extern "C" __global__ void fill(int* data, int value) { data[threadIdx.x] = value; }  /* past-the-end */
__global__ void renamed() {}
)";

std::string compiled() {
    nvrtcProgram program = nullptr;
    nvrtcCreateProgram(&program, source, "fill.cu", 0, nullptr, nullptr);
    nvrtcCompileProgram(program, 0, nullptr);
    size_t bytes = 0;
    nvrtcGetPTXSize(program, &bytes);
    std::string ptx(bytes, '\0');
    nvrtcGetPTX(program, ptx.data());
    nvrtcDestroyProgram(&program);
    return ptx;
}

int main(int, char** words) {
    const auto makes = [&](const char* mistake) { return std::string(words[2]) == "wrong" && std::string(words[1]) == mistake; };
    CUdevice device = 0;
    CUcontext context = nullptr;
    if (!makes("no-init")) cuInit(0);
    cuDeviceGet(&device, 0);  // no-init
    cuDevicePrimaryCtxRetain(&context, device);
    if (!makes("no-context")) cuCtxSetCurrent(context);
    CUdeviceptr data = 0;
    cuMemAlloc(&data, 32 * sizeof(int));  // no-context leak
    std::thread([&] {
        if (!makes("other-thread")) cuCtxSetCurrent(context);
        cuCtxSynchronize();  // other-thread
    }).join();

    CUmodule module = nullptr;
    if (makes("no-file")) cuModuleLoad(&module, "missing.ptx");  // no-file
    cuModuleLoadData(&module, makes("source-for-ptx") ? source : compiled().c_str());  // source-for-ptx
    CUfunction fill = nullptr;
    cuModuleGetFunction(&fill, module, makes("mangled") ? "renamed" : "fill");  // mangled
    int value = 7;
    void* arguments[] = {makes("no-ampersand") ? reinterpret_cast<void*>(data) : &data, &value};
    cuLaunchKernel(fill, 1, 1, 1, makes("past-the-end") ? 33 : 32, 1, 1, 0, nullptr, arguments, nullptr);  // no-ampersand
    int got[32] = {};
    cuMemcpyDtoH(got, data + (makes("copy-too-far") ? 4 : 0), sizeof got);  // copy-too-far
    cuModuleUnload(module);
    if (makes("unloaded")) cuModuleGetFunction(&fill, module, "fill");  // unloaded
    if (!makes("leak")) cuMemFree(data);
    return got[31] == value ? 0 : 1;
}
// clang-format on
