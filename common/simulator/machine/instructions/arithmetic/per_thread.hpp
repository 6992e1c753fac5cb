// Instructions that are too rare to deserve a vectorised loop are written for one thread, on values extended
// to 64 bits. `Modes` is a family's own struct of what its modifiers say.
#pragma once

#include <cfenv>

#include "simulator/machine/instructions/arithmetic/number_formats.hpp"
#include "simulator/machine/instructions/lanewise.hpp"

namespace warpbook::simulator::machine {

using Inputs = std::array<std::uint64_t, Operands::capacity>;
struct Outputs {
    Outputs(std::uint64_t first = 0, std::uint64_t second = 0) : values{first, second} {}
    std::array<std::uint64_t, 2> values;
};

template <class Modes>
struct PerThread {
    using Formula = Outputs (*)(const Modes&, const Inputs&);

    Formula formula = nullptr;
    Modes modes{};
    Rounding rounding = Rounding::nearest;  // The host's, while the formula runs.
};

inline PerLane<Inputs> read_inputs(const Registers& registers, const Op& op, Mask lanes) {
    PerLane<Inputs> inputs{};
    for (int i = 0; i < op.in.size(); ++i) {
        const Operand& in = op.in[i];
        const Row* rows = &registers[in.row];
        for (const int lane : Lanes(lanes)) {
            const Datum whole{in.bytes == 8 ? lane_value<std::uint64_t>(rows, lane) : rows[0][lane]};
            inputs[lane][i] = whole.narrowed(in.bytes, in.is_signed).value;
        }
    }
    return inputs;
}

inline void write_outputs(Registers& registers, const Op& op, Mask lanes, const PerLane<Outputs>& results) {
    for (int i = 0; i < op.out.size(); ++i) {
        const Operand& out = op.out[i];
        for (int word = 0; word < out.rows(); ++word) {
            set_lanes(registers, out.row + word, lanes, [&](int lane) {
                const Datum result = Datum{results[lane].values[i]}.narrowed(out.bytes, out.is_signed);
                return static_cast<std::uint32_t>(result.value >> (32 * word));
            });
        }
    }
}

template <class Modes>
PerLane<Outputs> compute_per_thread(const PerThread<Modes>& call, const PerLane<Inputs>& inputs, Mask lanes) {
    static constexpr int host_modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD, FE_TONEAREST};
    const bool directed = call.rounding != Rounding::nearest;
    if (directed) std::fesetround(host_modes[static_cast<int>(call.rounding)]);
    PerLane<Outputs> results{};
    for (const int lane : Lanes(lanes)) results[lane] = call.formula(call.modes, inputs[lane]);
    if (directed) std::fesetround(FE_TONEAREST);
    return results;
}

template <class Modes>
void run_per_thread(Warp& warp, const Op& op, Mask lanes, PerThread<Modes> call) {
    write_outputs(warp.registers, op, lanes,
                  compute_per_thread(call, read_inputs(warp.registers, op, lanes), lanes));
}

template <class Modes>
BoundHandler per_thread(Outputs (*formula)(const Modes&, const Inputs&), std::type_identity_t<Modes> modes,
                        Rounding rounding = Rounding::nearest) {
    return with_data<run_per_thread<Modes>>({formula, modes, rounding});
}

}  // namespace warpbook::simulator::machine
