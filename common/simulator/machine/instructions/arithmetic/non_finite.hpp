// Tells an observer where NaNs and infinities begin and end. Until there is one, it costs a look at each
// result.
#pragma once

#include "simulator/machine/instructions/arithmetic/per_thread.hpp"

namespace warpbook::simulator::machine {

// One thread's operation. A function of the math library counts as one.
struct RealOperation {
    Site site = 0;
    Thread thread{};
    std::string_view name{};  // An instruction's or a function's: "div", "expf".
    ptx::Type type{};         // Of the result.
    std::array<double, 3> operands{};
    int operand_count = 0;
    double result = 0;
};

class NonFiniteObserver {
public:
    virtual ~NonFiniteObserver() = default;

    // A NaN or an infinity from finite values, or a NaN from infinities.
    virtual void made(const RealOperation& operation) = 0;
    // The value went into an operation whose result is finite, as in 1 / x.
    virtual void absorbed(Thread thread, double value) = 0;
    virtual void printed(Thread thread, double value) = 0;

    bool has_seen_any = false;  // Until then, nothing can be absorbed.
};

// A string of at most seven letters that can be a template's argument.
struct OperationName {
    template <std::size_t size>
    constexpr OperationName(const char (&text)[size]) {
        std::copy_n(text, size, letters.begin());
    }

    std::array<char, 8> letters{};
};

struct RealForm {
    std::string_view name{};
    ptx::Type from{};
    ptx::Type to{};
    int operands = 0;
};

// These are called before the results are written, which may be over the operands.
void trace_lanes(Warp& warp, const Op& op, Mask lanes, const RealForm& form, const PerLane<Inputs>& inputs,
                 const PerLane<Outputs>& results);
[[gnu::noinline]] void trace_rows(Warp& warp, const Op& op, Mask lanes, std::string_view name,
                                  const Row* results);

// For an operation that is not one of a register's: an atomic, or a step of a tensor instruction.
void trace_operation(Warp& warp, const RealOperation& operation);

// A function without source lines has returned to `op`.
void trace_library_call(Warp& warp, const Op& op, const Call& call, Mask lanes);

inline bool may_absorb(const Warp& warp) {
    return warp.launch.non_finite && warp.launch.non_finite->has_seen_any;
}

template <OperationName name, auto formula>
struct Traced;

// As `lanewise`, for arithmetic on floats or on doubles.
template <OperationName name, class Real, class... Sources, Real (*formula)(Sources...)>
struct Traced<name, formula> {
    static constexpr int words = sizeof(Real) / 4;
    static constexpr bool divides =
        std::string_view(name.letters.data()) == "div" || std::string_view(name.letters.data()) == "rcp";

    template <std::size_t... position>
    static void apply(Warp& warp, const Op& op, Mask lanes, std::index_sequence<position...>) {
        using Bits = std::conditional_t<words == 1, std::uint32_t, std::uint64_t>;
        // Added to the top word, it carries out of an exponent that is all ones.
        constexpr std::uint32_t exponent_unit = words == 1 ? 1U << 23 : 1U << 20;
        const std::array rows{&warp.registers[op.in[position].row]...};
        std::array<Row, words> results;
        std::uint32_t carries = 0;
        for (int lane = 0; lane < warp_size; ++lane) {
            const auto bits = std::bit_cast<Bits>(formula(lane_value<Sources>(rows[position], lane)...));
            const auto top = static_cast<std::uint32_t>(bits >> (32 * (words - 1)));
            results.front()[lane] = static_cast<std::uint32_t>(bits);
            results.back()[lane] = top;
            carries |= (top & 0x7FFFFFFF) + exponent_unit;
        }
        if (carries >> 31 != 0 || (divides && may_absorb(warp))) [[unlikely]]
            trace_rows(warp, op, lanes, name.letters.data(), results.data());
        for (int word = 0; word < words; ++word)
            warp.registers.set(op.out[0].row + word, results[word], lanes);
    }

    [[gnu::flatten]] static void run(Warp& warp, const Op& op, Mask lanes) {
        apply(warp, op, lanes, std::index_sequence_for<Sources...>{});
    }
};

// As `run_per_thread`.
template <class Modes>
void run_traced_per_thread(Warp& warp, const Op& op, Mask lanes, const PerThread<Modes>& call,
                           std::string_view name, ptx::Type from) {
    const PerLane<Inputs> inputs = read_inputs(warp.registers, op, lanes);
    const PerLane<Outputs> results = compute_per_thread(call, inputs, lanes);
    trace_lanes(warp, op, lanes, {name, from, call.modes.type, op.in.size()}, inputs, results);
    write_outputs(warp.registers, op, lanes, results);
}

}  // namespace warpbook::simulator::machine
