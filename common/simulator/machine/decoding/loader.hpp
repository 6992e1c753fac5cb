// The program's PTX modules, and what their names stand for: functions, and variables in device memory.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>

#include "simulator/machine/memory/memory.hpp"
#include "simulator/ptx/debug_info.hpp"
#include "simulator/ptx/module.hpp"

namespace warpbook::simulator::machine {

// One translation unit's device code.
class Unit {
public:
    // Throws ptx::ParseError.
    explicit Unit(std::string_view text);

    const ptx::Module& module() const { return module_; }
    const ptx::Function* function(std::string_view name) const;
    const ptx::Variable* variable(std::string_view name) const;
    // What the source calls the variables at a symbol; nothing unless it is a debug build.
    const std::vector<ptx::SourceVariable>& source_variables(std::string_view symbol);
    Shape shape_of(std::string_view symbol);
    bool is_debug_build() const { return !module_.debug_entries.empty(); }
    ptx::DebugInfo& debug_info();

private:
    ptx::Module module_;
    std::unordered_map<std::string_view, const ptx::Function*> functions_;
    std::unordered_map<std::string_view, const ptx::Variable*> variables_;
    std::optional<ptx::DebugInfo> debug_info_;
};

Shape shape_of(const ptx::SourceVariable& variable);

// "add_kernel" for "_Z10add_kernelPKfS0_Pfi".
std::string source_name(std::string_view symbol);

struct Definition {
    Unit* unit = nullptr;
    const ptx::Function* function = nullptr;
};

class Loader {
public:
    explicit Loader(Memory& memory) : memory_(memory) {}

    // The text must outlive the loader. Throws ptx::ParseError.
    Unit& load(std::string_view text) { return units_.emplace_back(text); }

    // Names are looked up in `unit`, then among what other units make visible.
    std::optional<Definition> function(Unit& unit, std::string_view name);
    // A __device__, __constant__ or __managed__ variable, allocated and initialised when it is first asked
    // for. Each device has its own, unless it is __managed__.
    Region* storage(Unit& unit, std::string_view name);
    // Of a function or such a variable.
    std::optional<std::uint64_t> address_of(Unit& unit, std::string_view name);
    std::optional<Definition> function_at(std::uint64_t address) const;

    // The device whose variables the names stand for.
    int device() const { return memory_.device(); }
    // Gives each of its variables its initial value again.
    void reset_variables();

private:
    struct VariableStorage {
        Unit* unit = nullptr;
        Region* region = nullptr;
    };

    void initialize(Unit& unit, const ptx::Variable& variable, Region& region);

    Memory& memory_;
    std::deque<Unit> units_;
    std::map<std::pair<const ptx::Variable*, int>, VariableStorage> storage_;
    std::vector<Definition> addressed_;
};

}  // namespace warpbook::simulator::machine
