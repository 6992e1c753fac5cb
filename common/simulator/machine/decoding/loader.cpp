#include "simulator/machine/decoding/loader.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstring>

#include "simulator/machine/execution/device.hpp"
#include "simulator/machine/memory/addresses.hpp"
#include "simulator/ptx/parser.hpp"

namespace warpbook::simulator::machine {
namespace {

constexpr std::uint64_t function_spacing = 16;

}  // namespace

Unit::Unit(std::string_view text, bool is_twin) : is_twin(is_twin), module_(ptx::parse_module(text)) {
    for (const ptx::Function& function : module_.functions) functions_[function.name] = &function;
    for (const ptx::Variable& variable : module_.variables) variables_[variable.name] = &variable;
}

const ptx::Function* Unit::function(std::string_view name) const {
    const auto found = functions_.find(name);
    return found == functions_.end() ? nullptr : found->second;
}

const ptx::Variable* Unit::variable(std::string_view name) const {
    const auto found = variables_.find(name);
    return found == variables_.end() ? nullptr : found->second;
}

const ptx::Function* Unit::counterpart_of(const ptx::Function& function) {
    if (const ptx::Function* namesake = this->function(function.name)) return namesake;
    if (kernels_by_lasting_name_.empty()) {
        for (const ptx::Function& own : module_.functions) {
            if (own.is_kernel) kernels_by_lasting_name_[lasting_name(own.name)] = &own;
        }
    }
    const auto found = kernels_by_lasting_name_.find(lasting_name(function.name));
    return found == kernels_by_lasting_name_.end() ? nullptr : found->second;
}

const ptx::Variable* Unit::counterpart_of(const ptx::Variable& variable) const {
    const std::string name = lasting_name(variable.name);
    const auto found = std::ranges::find_if(module_.variables, [&](const ptx::Variable& own) {
        return (variable.external || own.bytes == variable.bytes) && lasting_name(own.name) == name;
    });
    return found == module_.variables.end() ? nullptr : &*found;
}

const std::vector<ptx::SourceVariable>& Unit::source_variables(std::string_view symbol) {
    return debug_info().variables_at(symbol);
}

ptx::DebugInfo& Unit::debug_info() {
    return debug_info_ ? *debug_info_ : debug_info_.emplace(module_);
}

Shape Unit::shape_of(std::string_view symbol) {
    const auto& described = source_variables(symbol);
    return described.empty() ? Shape{.name = source_name(symbol)} : machine::shape_of(described.front());
}

Shape shape_of(const ptx::SourceVariable& variable) {
    const bool is_matrix = variable.extents.size() == 2;
    return {.name = variable.name,
            .element_bytes = variable.element_bytes,
            .row_elements = is_matrix ? variable.extents[1] : 0,
            .is_array = !variable.extents.empty(),
            .indexed_by_row = is_matrix};
}

std::string source_name(std::string_view symbol) {
    std::string mangled(symbol);
    if (!mangled.starts_with("_Z")) return mangled;
    const std::unique_ptr<char, void (*)(void*)> demangled(
        abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
    if (!demangled) return mangled;
    std::string name;
    int depth = 0;
    for (const char c : std::string_view(demangled.get())) {
        depth += static_cast<int>(c == '(' || c == '<');
        if (depth == 0) name += c;
        depth -= static_cast<int>(c == ')' || c == '>');
    }
    return name.substr(name.find_last_of(": ") + 1);
}

std::string lasting_name(std::string_view symbol) {
    if (symbol.starts_with("__nv_static_")) symbol.remove_prefix(symbol.find("__Z") + 1);
    const std::unique_ptr<char, void (*)(void*)> demangled(
        symbol.starts_with("_Z") ? abi::__cxa_demangle(std::string(symbol).c_str(), nullptr, nullptr, nullptr)
                                 : nullptr,
        std::free);
    std::string name(demangled ? demangled.get() : symbol);
    for (std::size_t at = 0; demangled && (at = name.find("_INTERNAL_")) != std::string::npos;)
        name.erase(at, std::min(name.find("::", at), name.size()) + 2 - at);
    return name;
}

std::optional<Definition> Loader::twin_of(Definition kernel) {
    // Two files may each have a static kernel of this name.
    const auto files_in_common = [&](const Unit& twin) {
        return std::ranges::count_if(twin.module().files, [&](const auto& file) {
            return std::ranges::any_of(kernel.unit->module().files,
                                       [&](const auto& own) { return own.second == file.second; });
        });
    };
    std::optional<Definition> best;
    for (Unit& twin : twins_) {
        const ptx::Function* function = twin.counterpart_of(*kernel.function);
        if (function && (!best || files_in_common(twin) > files_in_common(*best->unit)))
            best = {&twin, function};
    }
    if (best) best->unit->original = kernel.unit;
    return best;
}

Region* Loader::storage_of_original(Unit& twin, const ptx::Variable& variable) {
    // The compiler numbers its strings anew in each compile.
    if (variable.name.starts_with('$')) return nullptr;
    for (Unit& unit : units_) {
        const ptx::Variable* own = unit.counterpart_of(variable);
        if (own && (&unit == twin.original || own->visible)) return storage(unit, own->name);
    }
    return nullptr;
}

std::optional<Definition> Loader::function(Unit& unit, std::string_view name) {
    if (const ptx::Function* own = unit.function(name)) return Definition{&unit, own};
    for (Unit& other : unit.is_twin ? twins_ : units_) {
        const ptx::Function* function = other.function(name);
        if (function && function->visible) return Definition{&other, function};
    }
    return std::nullopt;
}

Region* Loader::storage(Unit& unit, std::string_view name) {
    Unit* owner = &unit;
    const ptx::Variable* variable = unit.variable(name);
    if (!variable || variable->space == ptx::StateSpace::shared) return nullptr;
    if (Region* original = unit.is_twin ? storage_of_original(unit, *variable) : nullptr) return original;
    for (auto other = units_.begin(); variable->external && other != units_.end(); ++other) {
        if (const ptx::Variable* definition = other->variable(name); definition && definition->visible) {
            owner = &*other;
            variable = definition;
        }
    }
    if (variable->external) return nullptr;
    VariableStorage& stored = storage_[{variable, variable->managed ? 0 : device()}];
    if (!stored.region) {
        auto kind = variable->managed ? Region::Kind::managed : Region::Kind::variable;
        if (variable->space == ptx::StateSpace::constant) kind = Region::Kind::constant;
        stored = {owner, &memory_.allocate(kind, variable->bytes)};
        stored.region->shape = owner->shape_of(variable->name);
        initialize(*owner, *variable, *stored.region);
    }
    return stored.region;
}

std::optional<std::uint64_t> Loader::address_of(Unit& unit, std::string_view name) {
    if (const Region* region = storage(unit, name)) return region->address;
    const auto definition = function(unit, name);
    if (!definition) return std::nullopt;
    const auto known = std::ranges::find(addressed_, definition->function, &Definition::function);
    const std::uint64_t number = known - addressed_.begin();
    if (known == addressed_.end()) addressed_.push_back(*definition);
    return addresses::function_start + number * function_spacing;
}

std::optional<Definition> Loader::function_at(std::uint64_t address) const {
    const std::uint64_t number = (address - addresses::function_start) / function_spacing;
    if (number >= addressed_.size() || address % function_spacing != 0) return std::nullopt;
    return addressed_[number];
}

const Model& Loader::model() const {
    return models_[device()];
}

void Loader::reset_variables() {
    for (const auto& [key, stored] : storage_) {
        if (key.second == device()) initialize(*stored.unit, *key.first, *stored.region);
    }
}

void Loader::initialize(Unit& unit, const ptx::Variable& variable, Region& region) {
    std::fill_n(region.marks, region.bytes, defined);
    std::fill_n(region.data, region.bytes, 0);
    std::ranges::copy(variable.initial, region.data);
    for (const auto& relocation : variable.relocations) {
        const std::uint64_t address = address_of(unit, relocation.symbol).value_or(0) + relocation.addend;
        if (relocation.byte) {
            region.data[relocation.offset] = static_cast<std::uint8_t>(address >> (8 * *relocation.byte));
        } else if (relocation.offset + sizeof address <= region.bytes) {
            std::memcpy(region.data + relocation.offset, &address, sizeof address);
        }
    }
}

}  // namespace warpbook::simulator::machine
