#include "simulator/runtime/registry.hpp"

#include "simulator/ptx/fat_binary.hpp"

namespace warpbook::simulator::runtime {

Kernel* Registry::kernel(const void* host_symbol) {
    const auto found = kernels_.find(host_symbol);
    if (found == kernels_.end()) return nullptr;
    Kernel& kernel = found->second[loader_.device()];
    if (!kernel.program) {
        const auto definition = loader_.function(unit_of(*kernel.binary), kernel.symbol);
        if (!definition)
            throw ptx::ParseError("there is no code for the kernel " + machine::source_name(kernel.symbol));
        kernel.program = std::make_unique<machine::Program>(loader_, *definition);
        kernel.resources = resources_.find(kernel.symbol);
    }
    return &kernel;
}

machine::Region* Registry::variable(const void* host_symbol) {
    const auto found = variables_.find(host_symbol);
    if (found == variables_.end()) return nullptr;
    return loader_.storage(unit_of(*found->second.binary), found->second.symbol);
}

machine::Unit& Registry::unit_of(Binary& binary) {
    for (Binary& each : binaries_) {
        if (each.unit) continue;
        const std::size_t bytes = ptx::fat_binary_bytes({each.container, ptx::fat_binary_header_bytes});
        each.unit = &loader_.load(ptx::find_ptx({each.container, bytes}));
    }
    return *binary.unit;
}

}  // namespace warpbook::simulator::runtime
