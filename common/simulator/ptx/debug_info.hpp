// The names and types of source variables, from the DWARF that a debug build (-G) carries in its PTX.
#pragma once

#include <map>
#include <string>

#include "simulator/ptx/module.hpp"
#include "simulator/ptx/source_type.hpp"

namespace warpbook::simulator::ptx {

struct SourceVariable {
    std::string name{};
    std::uint64_t offset = 0;  // From its symbol: a function's local variables share one.
    std::uint64_t bytes = 0;   // 0 if unknown.
    std::uint64_t element_bytes = 0;
    std::vector<std::uint64_t> extents{};  // Outermost first; empty if it is no array.
    SourceType type{};
};

// It knows nothing if there is no debug information or that cannot be read: findings are then less specific.
class DebugInfo {
public:
    // By the register's name.
    using Pointers = std::multimap<std::string, SourceVariable, std::less<>>;

    explicit DebugInfo(const Module& module);
    DebugInfo(const DebugInfo&) = delete;
    DebugInfo& operator=(const DebugInfo&) = delete;

    const std::vector<SourceVariable>& variables_at(std::string_view symbol) { return by_symbol_[symbol]; }
    // The pointers and references that a function keeps in registers.
    const Pointers& pointers_of(const Function& function);

private:
    // The symbols that stand for bytes of a section, by position.
    using Symbols = std::unordered_map<std::size_t, std::string_view>;

    static std::string assemble(std::string_view directives, Symbols& symbols);
    void read_variables(const Symbols& symbols);

    std::string entries_;
    std::string abbreviations_;
    std::optional<dwarf::Unit> unit_;
    std::unordered_map<std::string_view, std::vector<SourceVariable>> by_symbol_;
    std::unordered_map<std::string_view, Pointers> by_first_label_;
};

}  // namespace warpbook::simulator::ptx
