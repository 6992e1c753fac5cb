// atom and red.
#include "simulator/machine/instructions/access/targets.hpp"
#include "simulator/machine/instructions/arithmetic/non_finite.hpp"
#include "simulator/machine/instructions/arithmetic/number_formats.hpp"
#include "simulator/machine/instructions/families.hpp"

namespace warpbook::simulator::machine {
namespace {

using std::uint64_t;

// In the order of their modifiers.
enum class AtomicOperation : std::uint8_t {
    add,
    increment,
    decrement,
    exchange,
    bit_xor,
    compare_and_swap,
    least,
    greatest,
    bit_and,
    bit_or,
};

struct Atomic {
    AtomicOperation operation{};
    ptx::Type type{};
};

uint64_t real_sum(const RealModes& modes, uint64_t a, uint64_t b) {
    uint64_t sum = 0;
    for (int element = 0; element < modes.type.count; ++element) {
        const auto real = [&](uint64_t bits) {
            return real_from_bits(bits, modes.type, modes.flush, element);
        };
        sum |= bits_from_real(real(a) + real(b), modes.type, modes) << (element * modes.type.bits);
    }
    return sum;
}

uint64_t updated(AtomicOperation operation, const RealModes& modes, uint64_t old, uint64_t operand,
                 uint64_t replacement) {
    const uint64_t sign = modes.type.is_signed() ? 1ULL << (modes.type.bits - 1) : 0;
    switch (operation) {
        using enum AtomicOperation;
        case add: return modes.type.is_floating() ? real_sum(modes, old, operand) : old + operand;
        case increment: return old >= operand ? 0 : old + 1;
        case decrement: return old == 0 || old > operand ? operand : old - 1;
        case exchange: return operand;
        case bit_xor: return old ^ operand;
        case compare_and_swap: return old == operand ? replacement : old;
        case least: return (old ^ sign) < (operand ^ sign) ? old : operand;
        case greatest: return (old ^ sign) > (operand ^ sign) ? old : operand;
        case bit_and: return old & operand;
        default: return old | operand;
    }
}

void trace_atomic_sum(Warp& warp, const Op& op, int lane, ptx::Type type, uint64_t a, uint64_t b,
                      uint64_t sum) {
    for (int element = 0; element < type.count; ++element) {
        const auto real = [&](uint64_t bits) { return real_from_bits(bits, type, false, element); };
        if (!std::isfinite(real(sum)))
            trace_operation(
                warp, {warp.site(op), warp.thread(lane), "add", type, {real(a), real(b)}, 2, real(sum)});
    }
}

void run_atomic(Warp& warp, const Op& op, Mask lanes, Atomic atomic) {
    const int bytes = atomic.type.bytes();
    const Operand& operand = op.in[0];
    const Operand& replacement = op.in[op.in.size() - 1];  // Only compare-and-swap has one of its own.
    for (const Operand& input : op.in) warp.require_defined(input, Use::atomic, op, lanes);
    Targets targets(warp, op, lanes, Direction::atomic, bytes);
    while (const Target* target = targets.next()) {
        const RealModes modes{.type = atomic.type,
                              .flush = atomic.type.bits == 32 && !target->region->is_shared()};
        Mask changed = 0;
        for (const int lane : Lanes(target->lanes)) {
            const auto value = [&](const Operand& in) {
                return warp.registers.read(in.row, lane, bytes).value;
            };
            const Datum old = read_target(warp, op, *target, lane, bytes);
            if (old.worst_mark() != defined && atomic.operation != AtomicOperation::exchange) {
                warp.report_undefined(old.worst_mark(), Use::atomic, op, lane);
            }
            const Datum fresh{
                updated(atomic.operation, modes, old.value, value(operand), value(replacement))};
            if (warp.launch.non_finite && atomic.type.is_floating())
                trace_atomic_sum(warp, op, lane, atomic.type, old.value, value(operand), fresh.value);
            if (write_target(warp, *target, lane, bytes, fresh)) changed |= lane_bit(lane);
            if (op.out.size() != 0) warp.registers.write(op.out[0].row, lane, 4 * op.out[0].rows(), old);
        }
        targets.announce(changed);
    }
}

Role role_of(AtomicOperation operation) {
    if (operation == AtomicOperation::exchange) return Role::exchange;
    if (operation == AtomicOperation::compare_and_swap) return Role::compare_and_swap;
    return operation >= AtomicOperation::least ? Role::bound : Role::accumulate;
}

void decode_atomic(Decoder& decoder) {
    const auto operation = decoder.take_enum<AtomicOperation>(
        {"add", "inc", "dec", "exch", "xor", "cas", "min", "max", "and", "or"});
    const ptx::Type type = decoder.type();
    unsupported_if(!operation || (type.is_floating() && *operation != AtomicOperation::add));
    decoder.take("noftz");
    const std::size_t address = decoder.name() == "atom" ? 1 : 0;
    Operands in{decoder.source(address + 1, type)};
    if (*operation == AtomicOperation::compare_and_swap) in.push_back(decoder.source(address + 2, type));
    Op& op = emit_access(decoder, with_data<run_atomic>({*operation, type}), decoder.operand(address));
    op.in = in;
    if (address == 1) op.out.push_back(decoder.destination(0, type));
    op.strength = Strength::atomic;
    op.role = role_of(*operation);
}

const Family atomic_family = {{"atom", decode_atomic}, {"red", decode_atomic}};

}  // namespace

}  // namespace warpbook::simulator::machine
