// Makes a handler for the whole warp out of a function on one thread's values.
#pragma once

#include <bit>
#include <type_traits>
#include <utility>

#include "simulator/machine/execution/warp.hpp"

namespace warpbook::simulator::machine {

template <class T>
[[gnu::always_inline]] inline T lane_value(const Row* rows, int lane) {
    if constexpr (std::is_same_v<T, Halves>) {
        return {rows[0][lane], rows[1][lane]};
    } else if constexpr (sizeof(T) == 8) {
        return std::bit_cast<T>(std::uint64_t{rows[1][lane]} << 32 | rows[0][lane]);
    } else if constexpr (sizeof(T) == 4) {
        return std::bit_cast<T>(rows[0][lane]);
    } else {
        return static_cast<T>(rows[0][lane]);
    }
}

// Sets the lanes of a register to `value_of(lane)`, which is evaluated for all 32.
template <class ValueOf>
[[gnu::always_inline]] inline void set_lanes(Registers& registers, RowId row, Mask lanes, ValueOf value_of) {
    using T = decltype(value_of(0));
    Row low;
    if constexpr (std::is_same_v<T, Halves>) {
        Row high;
        for (int lane = 0; lane < warp_size; ++lane) {
            const Halves value = value_of(lane);
            low[lane] = value.low;
            high[lane] = value.high;
        }
        registers.set(row + 1, high, lanes);
    } else if constexpr (sizeof(T) == 8) {
        Row high;
        for (int lane = 0; lane < warp_size; ++lane) {
            const auto bits = std::bit_cast<std::uint64_t>(value_of(lane));
            low[lane] = static_cast<std::uint32_t>(bits);
            high[lane] = static_cast<std::uint32_t>(bits >> 32);
        }
        registers.set(row + 1, high, lanes);
    } else if constexpr (sizeof(T) == 4) {
        for (int lane = 0; lane < warp_size; ++lane) low[lane] = std::bit_cast<std::uint32_t>(value_of(lane));
    } else {
        for (int lane = 0; lane < warp_size; ++lane) low[lane] = static_cast<std::uint32_t>(+value_of(lane));
    }
    registers.set(row, low, lanes);
}

template <auto formula>
struct Lanewise;

// The formula also runs for idle lanes, on whatever they hold, so it must be safe for any input.
template <class Result, class... Sources, Result (*formula)(Sources...)>
struct Lanewise<formula> {
    template <std::size_t... position>
    static void apply(Registers& registers, const Op& op, Mask lanes, std::index_sequence<position...>) {
        const std::array rows{&registers[op.in[position].row]...};
        set_lanes(registers, op.out[0].row, lanes,
                  [rows](int lane) { return formula(lane_value<Sources>(rows[position], lane)...); });
    }

    [[gnu::flatten]] static void run(Warp& warp, const Op& op, Mask lanes) {
        apply(warp.registers, op, lanes, std::index_sequence_for<Sources...>{});
    }
};

template <auto formula>
inline constexpr Handler lanewise = &Lanewise<formula>::run;

}  // namespace warpbook::simulator::machine
