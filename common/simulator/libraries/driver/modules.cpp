// Modules, libraries and the linker: device code that a program loads while it runs.
#include <fmt/format.h>

#include <cstring>
#include <deque>
#include <fstream>
#include <sstream>

#include "simulator/libraries/driver/driver.hpp"
#include "simulator/ptx/fat_binary.hpp"

namespace warpbook::simulator::libraries::driver {
namespace {

constexpr std::uint64_t first_module = 0x7D0D'0000'0000'0000;
constexpr std::string_view fat_binary_start = "\x50\xED\x55\xBA";
constexpr std::string_view wrapper_start = "\xB1\x43\x62\x46";
// What the linker gives is its inputs' PTX, with this between them.
constexpr char between_inputs = '\f';

struct Module {
    std::string text{};
    std::vector<machine::Unit*> units{};
    machine::HostStack loaded_at{};
    bool is_unloaded = false;
};

// Never destroyed, since kernels hold views of the texts. A linker's state is one without units.
std::deque<Module>& modules() {
    static auto* const all = new std::deque<Module>;
    return *all;
}

template <class Handle>
Module& add_module(const Call& call, Handle* handle) {
    call.out(handle) = reinterpret_cast<Handle>(first_module + modules().size());
    return modules().emplace_back(Module{.loaded_at = call.stack});
}

Module& module_for(const Call& call, const void* handle) {
    const std::uint64_t number = runtime::address_of(handle) - first_module;
    call.require(number < modules().size(), "api-misuse/handle-never-created",
                 "was given a module that was never loaded. Did that call succeed?",
                 cudaErrorInvalidResourceHandle);
    Module& module = modules()[number];
    if (module.is_unloaded)
        call.refuse_destroyed(cudaErrorInvalidResourceHandle, "module", "a module", module.loaded_at);
    return module;
}

// Code in memory does not say how long it is.
std::string_view image_at(const Call& call, const void* image) {
    call.require(image != nullptr, "api-misuse/null-pointer", "was given a null pointer for its code");
    const auto* bytes = static_cast<const char*>(image);
    const auto starts_with = [&](std::string_view magic) {
        return std::strncmp(bytes, magic.data(), magic.size()) == 0;
    };
    if (starts_with(wrapper_start)) bytes = static_cast<const char* const*>(image)[1];
    if (!starts_with(fat_binary_start)) return bytes;
    return {bytes, ptx::fat_binary_bytes({bytes, ptx::fat_binary_header_bytes})};
}

std::string image_in_file(const Call& call, const char* path) {
    std::ifstream file(path ? path : "", std::ios::binary);
    call.require(
        file.is_open(), "api-misuse/module-file-not-found",
        fmt::format("cannot open {}. A relative path counts from the folder that the program runs in",
                    path ? path : "a null path"),
        as_runtimes(CUDA_ERROR_FILE_NOT_FOUND));
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

std::string_view ptx_in(const Call& call, std::string_view image) {
    const auto give_up = [&] {
        call.unsupported(
            "machine code or compressed PTX. Build the module under `warpbook exec`, or with `nvcc -ptx -G "
            "-arch=compute_80`");
    };
    if (image.starts_with("\177ELF")) give_up();
    try {
        if (image.starts_with(fat_binary_start)) image = ptx::find_ptx(image);
    } catch (const ptx::ParseError&) {
        give_up();
    }
    image = image.substr(0, image.find('\0'));
    call.require(image.find(".version") != std::string_view::npos, "api-misuse/not-device-code",
                 "was given something that is not device code. It needs PTX, a cubin or a fat binary, and "
                 "not CUDA C++ or a file's name",
                 as_runtimes(CUDA_ERROR_INVALID_IMAGE));
    return image;
}

template <class Handle>
CUresult load(const char* name, Handle* handle, const void* image, const char* path = nullptr) {
    const auto body = [&](Call& call) {
        const std::string text(path ? ptx_in(call, image_in_file(call, path))
                                    : ptx_in(call, image_at(call, image)));
        Module& module = add_module(call, handle);
        module.text = text;
        for (std::string_view rest = module.text; !rest.empty();) {
            const std::string_view part = rest.substr(0, rest.find(between_inputs));
            module.units.push_back(&call.runtime.devices.loader().load(part));
            rest.remove_prefix(std::min(rest.size(), part.size() + 1));
        }
    };
    return enter(name, body, std::is_same_v<Handle, CUlibrary> ? Needs::initialisation : Needs::context);
}

// Asking for a name that is not there is how programs find out, unless only its mangling is in the way.
template <class Handle>
CUresult find_kernel(const char* name, Handle* kernel, const void* handle, const char* wanted) {
    const auto body = [&](Call& call) {
        call.require(wanted != nullptr, "was given no name");
        const Module& module = module_for(call, handle);
        for (machine::Unit* unit : module.units) {
            const ptx::Function* function = unit->function(wanted);
            if (!function || !function->is_kernel) continue;
            call.out(kernel) = Recast{call.runtime.registry.add_kernel({unit, function})};
            return;
        }
        for (const machine::Unit* unit : module.units) {
            for (const ptx::Function& function : unit->module().functions) {
                if (!function.is_kernel || machine::source_name(function.name) != wanted) continue;
                call.require(
                    false, "api-misuse/mangled-kernel-name",
                    fmt::format("finds no \"{}\", because C++ has renamed that kernel to {}. Declare it "
                                "extern \"C\", or for a template, ask nvrtcGetLoweredName for the name",
                                wanted, function.name),
                    as_runtimes(CUDA_ERROR_NOT_FOUND));
            }
        }
        call.fail(as_runtimes(CUDA_ERROR_NOT_FOUND));
    };
    return enter(name, body, Needs::initialisation);
}

CUresult find_variable(const char* name, CUdeviceptr* address, std::size_t* bytes, const void* handle,
                       const char* wanted) {
    return enter(name, [&](Call& call) {
        call.require(wanted != nullptr, "was given no name");
        for (machine::Unit* unit : module_for(call, handle).units) {
            const machine::Region* region = call.runtime.devices.loader().storage(*unit, wanted);
            if (!region) continue;
            call.runtime.registry.mark_as_set(*region);
            if (address) *address = region->address;
            if (bytes) *bytes = region->bytes;
            return;
        }
        call.fail(as_runtimes(CUDA_ERROR_NOT_FOUND));
    });
}

CUresult unload(const char* name, const void* handle) {
    return enter(
        name, [&](Call& call) { module_for(call, handle).is_unloaded = true; }, Needs::initialisation);
}

// The compiler has nothing to say, and takes no time.
void leave_logs_empty(unsigned count, const CUjit_option* options, void** values) {
    for (unsigned i = 0; i < count; ++i) {
        const bool is_log = options[i] == CU_JIT_INFO_LOG_BUFFER || options[i] == CU_JIT_ERROR_LOG_BUFFER;
        if (is_log && values[i]) *static_cast<char*>(values[i]) = '\0';
        if (options[i] == CU_JIT_WALL_TIME || options[i] == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES ||
            options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
            values[i] = nullptr;
    }
}

// The device runtime's library is the only one that a kernel can need, and the simulator has that built in.
CUresult add_to_link(const char* name, CUlinkState state, CUjitInputType type,
                     const std::function<std::string(Call&)>& image) {
    return enter(name, [&](Call& call) {
        std::string& text = module_for(call, state).text;
        if (type == CU_JIT_INPUT_LIBRARY) return;
        if (!text.empty()) text += between_inputs;
        text += ptx_in(call, image(call));
    });
}

}  // namespace

WARPBOOK_ENTRY CUresult cuModuleLoad(CUmodule* module, const char* path) {
    return load(__func__, module, nullptr, path);
}

WARPBOOK_ENTRY CUresult cuModuleLoadData(CUmodule* module, const void* image) {
    return load(__func__, module, image);
}

WARPBOOK_ENTRY CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
    return load(__func__, module, image);
}

WARPBOOK_ENTRY CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                                           CUjit_option* options, void** values) {
    leave_logs_empty(count, options, values);
    return load(__func__, module, image);
}

WARPBOOK_ENTRY CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option*, void**,
                                          unsigned, CUlibraryOption*, void**, unsigned) {
    return load(__func__, library, image);
}

WARPBOOK_ENTRY CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option*, void**,
                                              unsigned, CUlibraryOption*, void**, unsigned) {
    return load(__func__, library, nullptr, path);
}

WARPBOOK_ENTRY CUresult cuModuleGetFunction(CUfunction* kernel, CUmodule module, const char* name) {
    return find_kernel(__func__, kernel, module, name);
}

WARPBOOK_ENTRY CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
    return find_kernel(__func__, kernel, library, name);
}

WARPBOOK_ENTRY CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
    return enter(__func__, [&](Call& call) { call.out(function) = Recast{kernel}; });
}

WARPBOOK_ENTRY CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
    return enter(__func__, [&](Call& call) { call.out(module) = Recast{library}; });
}

WARPBOOK_ENTRY CUresult cuModuleGetGlobal(CUdeviceptr* address, std::size_t* bytes, CUmodule module,
                                          const char* name) {
    return find_variable("cuModuleGetGlobal", address, bytes, module, name);
}

WARPBOOK_ENTRY CUresult cuLibraryGetGlobal(CUdeviceptr* address, std::size_t* bytes, CUlibrary library,
                                           const char* name) {
    return find_variable(__func__, address, bytes, library, name);
}

WARPBOOK_ENTRY CUresult cuModuleUnload(CUmodule module) {
    return unload(__func__, module);
}

WARPBOOK_ENTRY CUresult cuLibraryUnload(CUlibrary library) {
    return unload(__func__, library);
}

WARPBOOK_ENTRY CUresult cuLinkCreate(unsigned count, CUjit_option* options, void** values,
                                     CUlinkState* state) {
    leave_logs_empty(count, options, values);
    return enter("cuLinkCreate", [&](Call& call) { add_module(call, state); });
}

WARPBOOK_ENTRY CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void* image, std::size_t bytes,
                                      const char*, unsigned, CUjit_option*, void**) {
    return add_to_link("cuLinkAddData", state, type, [&](Call&) {
        return std::string(static_cast<const char*>(image), image ? bytes : 0);
    });
}

WARPBOOK_ENTRY CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path, unsigned,
                                      CUjit_option*, void**) {
    return add_to_link("cuLinkAddFile", state, type, [&](Call& call) { return image_in_file(call, path); });
}

WARPBOOK_ENTRY CUresult cuLinkComplete(CUlinkState state, void** image, std::size_t* bytes) {
    return enter(__func__, [&](Call& call) {
        std::string& text = module_for(call, state).text;
        call.out(image) = text.data();
        if (bytes) *bytes = text.size() + 1;
    });
}

WARPBOOK_ENTRY CUresult cuLinkDestroy(CUlinkState state) {
    return unload(__func__, state);
}

}  // namespace warpbook::simulator::libraries::driver
