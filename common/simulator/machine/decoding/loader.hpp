// The program's PTX modules, and what their names stand for: functions, and variables in device memory.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>

#include "simulator/machine/memory/memory.hpp"
#include "simulator/ptx/debug_info.hpp"
#include "simulator/ptx/module.hpp"

namespace warpbook::simulator::machine {

struct Model;

// One translation unit's device code.
class Unit {
public:
    // Throws ptx::ParseError.
    explicit Unit(std::string_view text, bool is_twin = false);

    const ptx::Module& module() const { return module_; }
    const ptx::Function* function(std::string_view name) const;
    const ptx::Variable* variable(std::string_view name) const;
    // What the source calls the variables at a symbol; nothing unless it is a debug build.
    const std::vector<ptx::SourceVariable>& source_variables(std::string_view symbol);
    Shape shape_of(std::string_view symbol);
    bool is_debug_build() const { return !module_.debug_entries.empty(); }
    ptx::DebugInfo& debug_info();
    // These take a symbol of another compile of the same source.
    const ptx::Function* counterpart_of(const ptx::Function& function);
    const ptx::Variable* counterpart_of(const ptx::Variable& variable) const;

    // A twin is the optimised code of another unit. It has no variables of its own in device memory.
    const bool is_twin;
    Unit* original = nullptr;  // Of a twin, once one of its kernels has been asked for.

private:
    ptx::Module module_;
    std::unordered_map<std::string_view, const ptx::Function*> functions_;
    std::unordered_map<std::string_view, const ptx::Variable*> variables_;
    std::optional<ptx::DebugInfo> debug_info_;
    std::unordered_map<std::string, const ptx::Function*> kernels_by_lasting_name_;
};

Shape shape_of(const ptx::SourceVariable& variable);

// "add_kernel" for "_Z10add_kernelPKfS0_Pfi".
std::string source_name(std::string_view symbol);

// The symbol of what is private to a file has a hash in it, which differs from one compile to the next. This
// has none.
std::string lasting_name(std::string_view symbol);

struct Definition {
    Unit* unit = nullptr;
    const ptx::Function* function = nullptr;
};

class Loader {
public:
    Loader(Memory& memory, const Model* models) : memory_(memory), models_(models) {}

    // The text must outlive the loader. Throws ptx::ParseError.
    Unit& load(std::string_view text) { return units_.emplace_back(text); }
    void load_twin(std::string_view text) { twins_.emplace_back(text, true); }
    std::optional<Definition> twin_of(Definition kernel);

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
    const Model& model() const;
    // Gives each of its variables its initial value again.
    void reset_variables();

private:
    struct VariableStorage {
        Unit* unit = nullptr;
        Region* region = nullptr;
    };

    Region* storage_of_original(Unit& twin, const ptx::Variable& variable);
    void initialize(Unit& unit, const ptx::Variable& variable, Region& region);

    Memory& memory_;
    const Model* models_;  // One for each device.
    std::deque<Unit> units_;
    std::deque<Unit> twins_;
    std::map<std::pair<const ptx::Variable*, int>, VariableStorage> storage_;
    std::vector<Definition> addressed_;
};

}  // namespace warpbook::simulator::machine
