// The kernels and device variables that nvcc's start-up code registers, each under its address on the host.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "simulator/machine/decoding/program.hpp"
#include "simulator/runtime/launch/resources.hpp"

namespace warpbook::simulator::runtime {

// One object file's device code.
struct Binary {
    const char* container = nullptr;
    machine::Unit* unit = nullptr;
};

// Each device has its own, since a program holds the addresses of variables.
struct Kernel {
    Binary* binary = nullptr;
    std::string_view symbol{};
    std::unique_ptr<machine::Program> program{};
    std::optional<machine::Resources> resources{};
    std::optional<int> most_dynamic_shared_bytes{};  // Once cudaFuncSetAttribute has changed it.
    int preferred_carveout = -1;
    bool allows_large_clusters = false;
    bool occupancy_was_zero = false;  // When the program last asked.
};

// Nothing is parsed before it is needed. All but the `add_` functions throw ptx::ParseError.
class Registry {
public:
    Registry(machine::Loader& loader, const ResourceTable& resources)
        : loader_(loader), resources_(resources) {}

    Binary& add_binary(const char* container) { return binaries_.emplace_back(Binary{container}); }
    void add_kernel(Binary& binary, const void* host_symbol, std::string_view symbol) {
        for (Kernel& kernel : kernels_[host_symbol]) {
            if (kernel.program) retired_.push_back(std::move(kernel.program));
            kernel = {&binary, symbol};
        }
    }
    // For one that the program names in another way than by an address on the host. Returns what stands for
    // that.
    const void* add_kernel(machine::Definition definition) {
        if (!kernels_.contains(definition.function))
            add_kernel(binaries_.emplace_back(Binary{nullptr, definition.unit}), definition.function,
                       definition.function->name);
        return definition.function;
    }
    void add_variable(Binary& binary, const void* host_symbol, std::string_view symbol) {
        variables_[host_symbol] = {&binary, symbol};
    }

    // As the loader's device has it, with its program ready. Null for an address that stands for none.
    Kernel* kernel(const void* host_symbol);
    machine::Region* variable(const void* host_symbol);
    bool is_variable(const void* host_symbol) const { return variables_.contains(host_symbol); }

    // Those that the host has copied to, or has the address of.
    void mark_as_set(const machine::Region& variable) { variables_set_.insert(&variable); }
    const std::set<const machine::Region*>& variables_set() const { return variables_set_; }

private:
    struct Variable {
        Binary* binary = nullptr;
        std::string_view symbol{};
    };

    // Loads them all, since one may refer to any other.
    machine::Unit& unit_of(Binary& binary);

    machine::Loader& loader_;
    const ResourceTable& resources_;
    std::deque<Binary> binaries_;
    std::map<const void*, std::array<Kernel, machine::device_count>> kernels_;
    std::map<const void*, Variable> variables_;
    std::set<const machine::Region*> variables_set_;
    // Those of a module that has been loaded anew. Undefined values may still name them as their origin.
    std::deque<std::unique_ptr<machine::Program>> retired_;
};

}  // namespace warpbook::simulator::runtime
