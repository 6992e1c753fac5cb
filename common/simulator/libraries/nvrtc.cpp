// NVRTC is NVIDIA's own, but it compiles for the simulator: to PTX, and unless the run is unchecked, without
// optimising. A toolkit that lacks the header cannot build a program that needs this.
#if __has_include(<nvrtc.h>)
#include <nvrtc.h>

#include <fstream>

#include "simulator/libraries/library_call.hpp"
#include "simulator/libraries/real_library.hpp"

namespace warpbook::simulator::libraries::nvrtc {
namespace {

template <class Function>
Function* real(const char* name) {
    static const RealLibrary library("libnvrtc.so");
    return library.find<Function>(name);
}

std::vector<const char*> options_for_simulator(std::span<const char* const> given) {
    std::vector<const char*> options;
    for (auto next = given.begin(); next != given.end(); ++next) {
        const std::string_view option = *next;
        const std::string_view name = option.substr(0, option.find_first_of("= "));
        const auto is_among = [&](std::initializer_list<std::string_view> names) {
            return std::ranges::count(names, name) > 0;
        };
        if (is_among({"-arch", "--gpu-architecture", "-dopt", "--dopt"})) {
            if (name == option && next + 1 != given.end()) ++next;
        } else if (!is_among({"-G", "--device-debug", "-lineinfo", "--generate-line-info", "-dlto",
                              "--dlink-time-opt"})) {
            options.push_back(*next);
        }
    }
    const bool is_hopper = runtime::process_runtime().devices.model(0).compute_capability ==
                           machine::small_hopper.compute_capability;
    options.push_back(is_hopper ? "--gpu-architecture=compute_90a" : "--gpu-architecture=compute_80");
    options.push_back(runtime::process_runtime().settings.is_optimised() ? "-lineinfo" : "-G");
    return options;
}

}  // namespace

WARPBOOK_ENTRY nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name,
                                              int headers, const char* const* texts,
                                              const char* const* names) {
    const std::string file = name && *name != '\0' ? name : "default_program";
    const auto keep_source = [&](runtime::Call& call) {
        if (source && !std::ifstream(file)) call.runtime.reporter.add_source(file, source);
    };
    runtime::enter(__func__, keep_source, runtime::Needs::nothing);
    return real<decltype(nvrtcCreateProgram)>(__func__)(program, source, name, headers, texts, names);
}

WARPBOOK_ENTRY nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* given) {
    if (count < 0 || (count > 0 && !given)) return NVRTC_ERROR_INVALID_INPUT;
    const std::vector<const char*> options = options_for_simulator({given, static_cast<std::size_t>(count)});
    return real<decltype(nvrtcCompileProgram)>(__func__)(program, static_cast<int>(options.size()),
                                                         options.data());
}

// Whoever loads a cubin can load PTX.
WARPBOOK_ENTRY nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, std::size_t* bytes) {
    return nvrtcGetPTXSize(program, bytes);
}

WARPBOOK_ENTRY nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* code) {
    return nvrtcGetPTX(program, code);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define WARPBOOK_REAL_NVRTC(name) \
    WARPBOOK_FORWARD(name, [](const char* own, auto... all) { return real<decltype(::name)>(own)(all...); })

WARPBOOK_REAL_NVRTC(nvrtcAddNameExpression);
WARPBOOK_REAL_NVRTC(nvrtcDestroyProgram);
WARPBOOK_REAL_NVRTC(nvrtcGetErrorString);
WARPBOOK_REAL_NVRTC(nvrtcGetLoweredName);
WARPBOOK_REAL_NVRTC(nvrtcGetNumSupportedArchs);
WARPBOOK_REAL_NVRTC(nvrtcGetProgramLog);
WARPBOOK_REAL_NVRTC(nvrtcGetProgramLogSize);
WARPBOOK_REAL_NVRTC(nvrtcGetPTX);
WARPBOOK_REAL_NVRTC(nvrtcGetPTXSize);
WARPBOOK_REAL_NVRTC(nvrtcGetSupportedArchs);
WARPBOOK_REAL_NVRTC(nvrtcVersion);

}  // namespace warpbook::simulator::libraries::nvrtc
#endif
