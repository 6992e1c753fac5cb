// A decoded instruction: what to run for a whole warp, and on which rows.
#pragma once

#include <array>
#include <cstdint>

#include "simulator/interface/activity.hpp"
#include "simulator/machine/registers.hpp"
#include "simulator/ptx/module.hpp"

namespace warpbook::simulator::machine {

class Warp;
struct Op;

enum class Flow : std::uint8_t {
    next,
    branch,
    branch_by_index,
    call,
    ret,
    exit,
    barrier,
    collective,  // Runs once all the lanes that it names have arrived.
};

// How an undefined input affects the output.
enum class Spread : std::uint8_t {
    own,      // The handler sees to it.
    compute,  // Any undefined byte spoils the result.
    bitwise,  // Only a wholly undefined input does: these also take apart words that contain padding.
    masked,   // and, or: a byte is copied if the other input leaves it as it is. Bit fields are set this way.
    convert,  // The bytes are copied.
    select,   // The chosen input is copied.
};

enum class Rounding : std::uint8_t { nearest, zero, down, up, away };
enum class Strength : std::uint8_t { plain, volatile_, atomic };
enum class Scope : std::uint8_t { block, device };

struct Modes {
    ptx::Type type{};
    ptx::Type source_type{};  // Where it differs: cvt, set.
    Rounding rounding = Rounding::nearest;
    bool flush = false;  // Subnormal numbers count as zero.
    bool saturate = false;
    std::uint8_t variant = 0;  // The instruction's own choice: a comparison, a shuffle's direction.
    std::uint8_t option = 0;   // And a second one.
    Strength strength = Strength::plain;
    bool in_shared_window = false;  // The address is a 32-bit one in shared memory.
    Via via = Via::registers;
};

struct Argument {
    Slot slot{};
    std::uint8_t bytes = 0;  // 0 for none.
    bool is_signed = false;

    int rows() const { return rows_for(bytes); }
    Argument word(int row) const { return {slot + row, bytes < 4 ? bytes : std::uint8_t{4}}; }
};

// Instructions that are too rare to deserve a vectorised loop are written for one thread, on values extended
// to 64 bits.
using Inputs = std::array<std::uint64_t, 4>;
struct Outputs {
    Outputs(std::uint64_t first, std::uint64_t second = 0) : values{first, second} {}
    std::array<std::uint64_t, 2> values;
};
using Scalar = Outputs (*)(const Modes&, const Inputs&);

using Handler = void (*)(Warp&, const Op&, Mask);

struct Op {
    Handler run = nullptr;
    Flow flow = Flow::next;
    Spread spread = Spread::own;
    bool guarded = false;
    bool guard_negated = false;
    bool joins = false;       // Diverged lanes may be waiting here.
    bool whole_warp = false;  // A collective to which all 32 lanes must come, by the same way.
    std::uint8_t inputs = 0;
    std::uint8_t outputs = 0;
    Slot guard{};
    std::array<Argument, 5> in{};
    std::array<Argument, 4> out{};
    std::int64_t offset = 0;
    std::uint32_t target = 0;  // An op, a call, a variable or a name of the function, as the op sees fit.
    std::uint32_t rank = 0;    // Among diverged lanes, those at the lowest rank run first.
    int location = -1;
    Modes modes{};
    Scalar scalar = nullptr;
};

}  // namespace warpbook::simulator::machine
