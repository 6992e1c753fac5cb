// atom and red.
#include <atomic>

#include "simulator/machine/instructions/access/targets.hpp"
#include "simulator/machine/instructions/arithmetic/non_finite.hpp"
#include "simulator/machine/instructions/arithmetic/number_formats.hpp"
#include "simulator/machine/instructions/families.hpp"
#include "simulator/machine/parallel/worker.hpp"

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

// What an atomic does to a value of `Bits`. Sums, which most are, do not go through `updated`.
template <class Bits>
struct Updater {
    Bits operator()(Bits old, Bits operand, Bits replacement) const {
        if (atomic.operation == AtomicOperation::add && !atomic.type.is_floating()) [[likely]]
            return old + operand;
        if constexpr (sizeof(Bits) >= 4) {
            using Real = std::conditional_t<sizeof(Bits) == 4, float, double>;
            const auto a = std::bit_cast<Real>(old);
            const auto b = std::bit_cast<Real>(operand);
            const auto is_plain = [](Real value) { return value == 0 || std::isnormal(value); };
            if (atomic.type == ptx::Type{ptx::Type::Class::real, 8 * sizeof(Bits)} && is_plain(a) &&
                is_plain(b) && is_plain(a + b))
                return std::bit_cast<Bits>(a + b);
        }
        return updated(atomic.operation, {.type = atomic.type, .flush = atomic.type.bits == 32 && is_global},
                       old, operand, replacement);
    }

    bool is_finite(Bits bits) const {
        if (!atomic.type.is_floating()) return true;
        if (atomic.type.bits >= 32) {
            constexpr uint64_t exponent = sizeof(Bits) == 8 ? 0x7FFULL << 52 : 0x7F800000;
            return (bits & exponent) != exponent;
        }
        return std::isfinite(real_from_bits(bits, atomic.type, false)) &&
               std::isfinite(real_from_bits(bits, atomic.type, false, atomic.type.count - 1));
    }

    Atomic atomic;
    bool is_global;
};

template <class Bits>
bool apply_deferred(const DeferredAtomic& deferred) {
    const Updater<Bits> update{deferred.op->run.data_as<Atomic>(), true};
    const Bits fresh = update(fetch<Bits>(deferred.data), deferred.operand, 0);
    std::memcpy(deferred.data, &fresh, sizeof fresh);
    return update.is_finite(fresh);
}

// In global memory, while other blocks run. Nothing uses the result.
template <class Bits>
void update_beside_others(Worker& worker, const Op& op, const Target& target, const Row* operands,
                          Updater<Bits> update) {
    for (const int lane : Lanes(target.lanes)) {
        std::uint8_t* const data = target.region->data + target.offsets[lane];
        const auto operand = lane_value<Bits>(operands, lane);
        if (worker.defers_atomics()) {
            worker.defer({apply_deferred<Bits>, &op, data, operand});
            continue;
        }
        const std::atomic_ref word(*reinterpret_cast<Bits*>(data));
        for (Bits old = word.load(std::memory_order_relaxed);
             !word.compare_exchange_weak(old, update(old, operand, 0));) {
        }
    }
}

// These two return the lanes that changed anything.
template <class Bits>
Mask update_defined(Warp& warp, const Op& op, const Target& target, Updater<Bits> update) {
    const Row* const operands = &warp.registers[op.in[0].row];
    // Only compare-and-swap has one of its own.
    const Row* const replacements = &warp.registers[op.in[op.in.size() - 1].row];
    std::uint8_t* const start = target.region->data;
    alignas(Row) PerLane<Bits> found{};
    Mask changed = 0;
    if (warp.launch.worker && update.is_global) {
        update_beside_others(*warp.launch.worker, op, target, operands, update);
        changed = target.lanes;
    } else if (update.atomic.operation == AtomicOperation::add && !update.atomic.type.is_floating()) {
        // The other lanes add 0 to what the first has.
        alignas(Row) PerLane<Bits> addends;
        for (int lane = 0; lane < warp_size; ++lane)
            addends[lane] =
                lane_value<Bits>(operands, lane) & -static_cast<Bits>((target.lanes & lane_bits[lane]) != 0);
#pragma GCC unroll 32
        for (int lane = 0; lane < warp_size; ++lane) {
            std::uint8_t* const data = start + target.offsets[lane];
            const Bits fresh = (found[lane] = fetch<Bits>(data)) + addends[lane];
            std::memcpy(data, &fresh, sizeof fresh);
        }
        changed = target.lanes & (lanes_not_zero(operands[0]) | lanes_not_zero(operands[sizeof(Bits) / 8]));
    } else {
        for (const int lane : Lanes(target.lanes)) {
            std::uint8_t* const data = start + target.offsets[lane];
            const Bits old = found[lane] = fetch<Bits>(data);
            const auto operand = lane_value<Bits>(operands, lane);
            const Bits fresh = update(old, operand, lane_value<Bits>(replacements, lane));
            std::memcpy(data, &fresh, sizeof fresh);
            changed |= fresh != old ? lane_bit(lane) : 0;
            if (warp.launch.non_finite && !update.is_finite(fresh))
                trace_atomic_sum(warp, op, lane, update.atomic.type, old, operand, fresh);
        }
    }
    for (const Operand& out : op.out) {
        set_lanes(warp.registers, out.row, target.lanes, [&](int lane) { return found[lane]; });
        warp.registers.define(out.row, out.rows(), target.lanes);
    }
    return changed;
}

template <class Bits>
[[gnu::noinline]] Mask update_each(Warp& warp, const Op& op, const Target& target, Updater<Bits> update) {
    if (update.is_global) warp.launch.require_serial();
    Mask changed = 0;
    for (const int lane : Lanes(target.lanes)) {
        const auto value = [&](const Operand& in) { return lane_value<Bits>(&warp.registers[in.row], lane); };
        const Datum old = read_target(warp, op, target, lane, sizeof(Bits));
        if (old.worst_mark() != defined && update.atomic.operation != AtomicOperation::exchange)
            warp.report_undefined(old.worst_mark(), Use::atomic, op, lane);
        const Bits fresh = update(old.value, value(op.in[0]), value(op.in[op.in.size() - 1]));
        if (warp.launch.non_finite && !update.is_finite(fresh))
            trace_atomic_sum(warp, op, lane, update.atomic.type, old.value, value(op.in[0]), fresh);
        if (write_target(warp, target, lane, sizeof(Bits), {fresh})) changed |= lane_bit(lane);
        for (const Operand& out : op.out) warp.registers.write(out.row, lane, 4 * out.rows(), old);
    }
    return changed;
}

template <class Bits>
void run_atomic(Warp& warp, const Op& op, Mask lanes, Atomic atomic) {
    for (const Operand& input : op.in) warp.require_defined(input, Use::atomic, op, lanes);
    Targets targets(warp, op, lanes, Direction::atomic, sizeof(Bits));
    while (const Target* target = targets.next()) {
        const Region& region = *target->region;
        const Updater<Bits> update{atomic, !region.is_shared()};
        // The host may have written them unseen.
        for (const int lane :
             Lanes(region.host_visible() && warp.launch.options.keeps_marks ? target->lanes : 0)) {
            if (region.marks[target->offsets[lane]] == unwritten)
                region.detect_host_writes(target->offsets[lane], sizeof(Bits));
        }
        targets.announce(is_all_defined<Bits>(warp, *target, 0, true)
                             ? update_defined(warp, op, *target, update)
                             : update_each(warp, op, *target, update));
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
    unsupported_if(type.bytes() < 2);
    const Atomic atomic{*operation, type};
    const BoundHandler run = type.bytes() == 2   ? with_data<run_atomic<std::uint16_t>>(atomic)
                             : type.bytes() == 4 ? with_data<run_atomic<std::uint32_t>>(atomic)
                                                 : with_data<run_atomic<uint64_t>>(atomic);
    Op& op = emit_access(decoder, run, decoder.operand(address));
    op.in = in;
    if (address == 1) op.out.push_back(decoder.destination(0, type));
    op.strength = Strength::atomic;
    op.role = role_of(*operation);
}

const Family atomic_family = {{"atom", decode_atomic}, {"red", decode_atomic}};

}  // namespace

}  // namespace warpbook::simulator::machine
