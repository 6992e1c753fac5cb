// PTX as data. Names are views into the text that was parsed, which must outlive them.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace warpbook::simulator::ptx {

struct ParseError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Type {
    enum class Class : std::uint8_t { bits, unsigned_, signed_, real, bfloat, tensor_float, predicate };

    Class of = Class::bits;
    std::uint8_t bits = 32;  // Of one element.
    std::uint8_t count = 1;  // 2 for the packed types, such as f16x2.

    bool operator==(const Type&) const = default;
    int bytes() const { return (bits * count + 7) / 8; }
    bool is_signed() const { return of == Class::signed_; }
    bool is_floating() const { return of == Class::real || of == Class::bfloat || of == Class::tensor_float; }
};

// "f32", without the dot.
std::optional<Type> type_named(std::string_view name);

enum class StateSpace : std::uint8_t { generic, global, constant, shared, local, parameter };

struct Variable {
    // The address of `symbol`, plus `addend`, belongs at `offset` in the initial bytes. With `byte` set, only
    // that byte of the address does.
    struct Relocation {
        std::size_t offset = 0;
        std::string_view symbol{};
        std::int64_t addend = 0;
        std::optional<int> byte{};
    };

    std::string_view name{};
    StateSpace space = StateSpace::global;
    std::uint64_t bytes = 0;
    std::uint32_t alignment = 1;
    bool external = false;  // Defined elsewhere; in shared memory, sized by the launch.
    bool visible = false;   // To other modules.
    bool managed = false;
    std::vector<std::uint8_t> initial{};
    std::vector<Relocation> relocations{};
};

struct Operand {
    enum class Kind : std::uint8_t {
        sink,        // _
        reg,         // `index` into Body::registers
        variable,    // `index` into Body::variables, plus the offset `value`
        label,       // `index` into Body::instructions
        symbol,      // `name` from outside the function, plus the offset `value`
        special,     // `name`, such as %tid.x
        integer,     // `value`
        float32,     // The bits in `value`
        float64,     // The bits in `value`
        address,     // [items[0] + value]
        list,        // {items} or (items)
        two_results  // items[0]|items[1]
    };

    Kind kind = Kind::sink;
    bool negated = false;
    std::uint32_t index = 0;
    std::int64_t value = 0;
    std::string_view name{};
    std::vector<Operand> items{};
};

struct Location {
    int file = 0;
    int line = 0;
    int inlined_at = -1;  // Index of another location.
};

struct Instruction {
    std::string_view opcode{};  // With its modifiers: "ld.global.f32".
    std::optional<Operand> guard{};
    std::vector<Operand> operands{};
    int location = -1;
    bool has_own_line = true;  // If not, it belongs to no line, and has the location of the one before.
};

struct Register {
    std::string_view name{};
    int bits = 32;
};

struct Body {
    std::vector<Register> registers{};  // Only those that are used.
    std::vector<Variable> variables{};  // The results, then the parameters, then what the body declares.
    std::vector<Instruction> instructions{};
    std::vector<Location> locations{};
    std::map<std::string_view, std::uint32_t> labels{};  // Each with the instruction that follows it.
};

struct Function {
    std::string_view name{};
    bool is_kernel = false;
    bool visible = false;
    std::vector<Variable> results{};
    std::vector<Variable> parameters{};
    std::uint64_t max_threads = 0;                     // From __launch_bounds__; 0 for none.
    std::optional<std::array<unsigned, 3>> cluster{};  // From __cluster_dims__.
    std::string_view text{};  // The body, parsed on demand: a Thrust program has thousands.
};

struct Module {
    bool is_for_hopper = false;
    std::vector<Variable> variables{};
    std::vector<Function> functions{};  // Definitions only.
    std::map<int, std::string> files{};
    std::string_view debug_abbreviations{};
    std::string_view debug_entries{};
    std::string_view debug_locations{};
};

}  // namespace warpbook::simulator::ptx
