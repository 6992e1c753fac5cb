// The private calls by which nvcc's generated code registers a file's kernels and variables.
#include <deque>

#include "simulator/ptx/fat_binary.hpp"
#include "simulator/ptx/parser.hpp"
#include "simulator/runtime/call.hpp"
#include "simulator/runtime/host/termination.hpp"
#include "simulator/wording/source_lines/user_images.hpp"

namespace warpbook::simulator::runtime {
namespace {

// What nvcc wraps the embedded device code in.
struct Wrapper {
    int magic;
    int version;
    const char* container;
};

Binary& binary_of(void** handle) {
    return *reinterpret_cast<Binary*>(handle);
}

bool is_for_hopper(const char* container) {
    try {
        return ptx::is_for_hopper(
            ptx::find_ptx({container, ptx::fat_binary_bytes({container, ptx::fat_binary_header_bytes})}));
    } catch (const ptx::ParseError&) {
        return false;  // That is reported if the code is ever needed.
    }
}

// The simulator keeps views of what is registered, and those outlive a module that is unloaded.
std::string_view lasting(std::string_view bytes) {
    static auto* const copies = new std::deque<std::string>;
    return wording::has_named_images() ? copies->emplace_back(bytes) : bytes;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): nvcc chooses these names.
WARPBOOK_ENTRY void** __cudaRegisterFatBinary(void* wrapper) {
    const char* container = static_cast<const Wrapper*>(wrapper)->container;
    if (wording::has_named_images()) {
        wording::add_user_image(wrapper);
        catch_fatal_signals();  // Back from the program that loads it.
        const std::size_t bytes = ptx::fat_binary_bytes({container, ptx::fat_binary_header_bytes});
        container = lasting({container, bytes}).data();
    }
    if (is_for_hopper(container)) process_runtime().use_hopper();
    return reinterpret_cast<void**>(&process_runtime().registry.add_binary(container));
}

WARPBOOK_ENTRY void __cudaRegisterFatBinaryEnd(void**) {}
WARPBOOK_ENTRY void __cudaUnregisterFatBinary(void**) {}

WARPBOOK_ENTRY char __cudaInitModule(void**) {
    return 1;
}

WARPBOOK_ENTRY void __cudaRegisterFunction(void** handle, const char* host_symbol, char*, const char* symbol,
                                           int, uint3*, uint3*, dim3*, dim3*, int*) {
    process_runtime().registry.add_kernel(binary_of(handle), host_symbol, lasting(symbol));
}

WARPBOOK_ENTRY void __cudaRegisterVar(void** handle, char* host_symbol, char*, const char* symbol, int,
                                      std::size_t, int, int) {
    process_runtime().registry.add_variable(binary_of(handle), host_symbol, lasting(symbol));
}

// The host reaches a __managed__ variable through a pointer, which is set here.
WARPBOOK_ENTRY void __cudaRegisterManagedVar(void** handle, void** pointer, char*, const char* symbol, int,
                                             std::size_t, int, int) {
    enter("the start of the program", [&](Call& call) {
        Registry& registry = call.runtime.registry;
        registry.add_variable(binary_of(handle), pointer, lasting(symbol));
        const machine::Region* region = registry.variable(pointer);
        if (!region) call.unsupported("a __managed__ variable that another file defines");
        *pointer = region->data;
        registry.add_variable(binary_of(handle), region->data, lasting(symbol));
    });
    this_thread().has_used_runtime = false;
}
// NOLINTEND(bugprone-reserved-identifier)

// Stands in for the device link of a file that was compiled with -rdc=true.
WARPBOOK_ENTRY void warpbook_register_linked(void (*register_contents)(void**), void* wrapper,
                                             void* module_id, void (*keep_alive)(void*)) {
    keep_alive(module_id);
    register_contents(__cudaRegisterFatBinary(wrapper));
}

}  // namespace warpbook::simulator::runtime
