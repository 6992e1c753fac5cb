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

// A parameter or local variable of a function, or of one that was inlined into it.
struct ScopedVariable {
    // The code between two labels.
    struct Range {
        std::string_view begin{};
        std::string_view end{};
    };
    // Where the value is kept: in a register, or else at an offset from a symbol. With neither, it is lost.
    struct Home {
        std::optional<Range> range{};  // None if it is the only home.
        std::string register_name{};
        std::string_view symbol{};
        std::uint64_t offset = 0;
    };

    std::string_view name{};
    std::string_view function{};
    int inlining = 0;  // How many inlined functions it lies in.
    int file = 0;
    int line = 0;
    SourceType type{};
    Range scope{};
    std::vector<Home> homes{};
    std::optional<std::uint64_t> constant{};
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
    // In the order of their lines. Throws ParseError.
    std::vector<ScopedVariable> variables_of(const Function& function);

private:
    // The symbols that stand for bytes of a section, by position.
    using Symbols = std::unordered_map<std::size_t, std::string_view>;

    static std::string assemble(std::string_view directives, Symbols& symbols);
    static std::string_view symbol_at(const Symbols& symbols, std::size_t position);
    static ScopedVariable::Home home_in(std::string_view expression, const std::string& section,
                                        const Symbols& symbols);
    void read_variables();
    // `outer` has the function and the scope that the entry lies in.
    void read_scope(const dwarf::Entry& scope, ScopedVariable outer, int depth,
                    std::vector<ScopedVariable>& variables) const;
    std::vector<ScopedVariable::Home> homes_of(const dwarf::Entry& variable) const;

    std::string entries_;
    Symbols symbols_;
    std::string abbreviations_;
    std::string_view location_directives_;  // Assembled when they are first needed.
    std::string locations_;
    Symbols location_symbols_;
    std::optional<dwarf::Unit> unit_;
    std::unordered_map<std::string_view, std::vector<SourceVariable>> by_symbol_;
    std::unordered_map<std::string_view, Pointers> by_first_label_;
    std::unordered_map<std::string_view, std::size_t> function_entries_;  // By their first labels.
};

}  // namespace warpbook::simulator::ptx
