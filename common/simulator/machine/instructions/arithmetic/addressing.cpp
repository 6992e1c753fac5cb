#include "simulator/machine/instructions/arithmetic/addressing.hpp"

#include "simulator/machine/instructions/lanewise.hpp"

namespace warpbook::simulator::machine {
namespace {
namespace addressing {

using std::int32_t, std::uint32_t;

Halves sum(Halves a, Halves b) {
    const uint32_t low = a.low + b.low;
    return {low, a.high + b.high + (low < a.low ? 1 : 0)};
}

// A shift past the width gives zeros.
Halves shifted(Halves a, uint32_t by) {
    const auto left = [](uint32_t word, uint32_t bits) { return bits < 32 ? word << bits : 0; };
    const auto right = [](uint32_t word, uint32_t bits) { return bits < 32 ? word >> bits : 0; };
    return {left(a.low, by), left(a.high, by) | right(a.low, 32 - by) | left(a.low, by - 32)};
}

[[gnu::flatten]] void run_shifted_extension(Warp& warp, const Op& op, Mask lanes, int bits) {
    const Row& words = warp.registers[op.in[0].row];
    const uint32_t kept = op.in[0].is_signed ? ~0U : (1U << bits) - 1;
    const int dropped = std::min(32 - bits, 31);
    set_lanes(warp.registers, op.out[0].row, lanes, [&](int lane) -> Halves {
        return {words[lane] << bits,
                static_cast<uint32_t>(static_cast<int32_t>(words[lane]) >> dropped) & kept};
    });
}

}  // namespace addressing
}  // namespace

[[gnu::flatten]] void run_wide_add(Warp& warp, const Op& op, Mask lanes) {
    lanewise<addressing::sum>(warp, op, lanes);
}

[[gnu::flatten]] void run_wide_shift_left(Warp& warp, const Op& op, Mask lanes) {
    lanewise<addressing::shifted>(warp, op, lanes);
}

void run_extension(Warp& warp, const Op& op, Mask lanes) {
    addressing::run_shifted_extension(warp, op, lanes, 0);
}

BoundHandler shifted_extension(int bits) {
    return with_data<addressing::run_shifted_extension>(bits);
}

}  // namespace warpbook::simulator::machine
