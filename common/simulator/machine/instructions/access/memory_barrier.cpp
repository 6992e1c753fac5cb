// mbarrier: the barrier in shared memory behind cuda::barrier and a block's cuda::pipeline. To an observer,
// an arrival is a fence and an atomic, and a wait that succeeds is an atomic load.
#include "simulator/machine/execution/block.hpp"
#include "simulator/machine/instructions/access/targets.hpp"
#include "simulator/machine/instructions/families.hpp"
#include "simulator/machine/instructions/lanewise.hpp"

namespace warpbook::simulator::machine {
namespace {

// PTX leaves the object's eight bytes to the machine. A token is their value before an arrival.
struct BarrierState {
    std::uint32_t pending;
    std::uint32_t expected : 31;
    std::uint32_t phase : 1;
};
constexpr int barrier_bytes = sizeof(BarrierState);

enum class Arrival : std::uint8_t { plain, drops_out, with_copies };
// How a test names the phase that it asks about.
enum class PhaseGiven : std::uint8_t { by_token, by_parity };

BarrierState read_barrier(Warp& warp, const Op& op, const Target& target, int lane) {
    const Datum datum = read_target(warp, op, target, lane, barrier_bytes);
    if (datum.worst_mark() != defined) warp.report_undefined(datum.worst_mark(), Use::atomic, op, lane);
    return std::bit_cast<BarrierState>(datum.value);
}

void write_barrier(Warp& warp, const Target& target, int lane, BarrierState state) {
    write_target(warp, target, lane, barrier_bytes, {std::bit_cast<std::uint64_t>(state)});
}

void run_barrier_init(Warp& warp, const Op& op, Mask lanes) {
    const Row& counts = warp.registers[op.in[0].row];
    Targets targets(warp, op, lanes, Direction::store, barrier_bytes);
    while (const Target* target = targets.next()) {
        for (const int lane : Lanes(target->lanes)) {
            write_barrier(warp, *target, lane, {counts[lane], counts[lane], 0});
        }
        targets.announce();
    }
}

void run_barrier_arrive(Warp& warp, const Op& op, Mask lanes, Arrival arrival) {
    Targets targets(warp, op, lanes, Direction::atomic, barrier_bytes);
    while (const Target* target = targets.next()) {
        const auto address_of = [&](int lane) { return target->region->address + target->offsets[lane]; };
        for (Mask rest = arrival == Arrival::with_copies ? target->lanes : 0; rest != 0;) {
            const std::uint64_t barrier = address_of(first_lane(rest));
            const Mask same = rest & lanes_where([&](int lane) { return address_of(lane) == barrier; });
            warp.copies.attach_to_barrier(warp, same, barrier);
            rest &= ~same;
        }
        warp.launch.announce(&Observer::fenced, warp, target->lanes, Fence{Scope::block});
        for (const int lane : Lanes(target->lanes)) {
            const std::uint32_t count = warp.registers[op.in[0].row][lane];
            BarrierState state = read_barrier(warp, op, *target, lane);
            if (op.out.size() != 0)
                warp.registers.write(op.out[0].row, lane, barrier_bytes,
                                     {std::bit_cast<std::uint64_t>(state)});
            if (arrival == Arrival::drops_out) state.expected -= count;
            state.pending -= count;
            if (state.pending == 0 && count != 0) {
                state = {state.expected, state.expected, state.phase ^ 1U};
                for (Warp& any : warp.block.warps()) any.copies.barrier_completed(any, address_of(lane));
            }
            write_barrier(warp, *target, lane, state);
        }
        targets.announce(target->lanes);
    }
}

void run_barrier_test(Warp& warp, const Op& op, Mask lanes, PhaseGiven how) {
    const auto barriers = addresses_in(warp, op.address);
    Mask completed = 0;
    Targets targets(warp, op, lanes, Direction::load, barrier_bytes);
    while (const Target* target = targets.next()) {
        for (const int lane : Lanes(target->lanes)) {
            const std::uint64_t given = warp.registers.read(op.in[0].row, lane, op.in[0].bytes).value;
            const std::uint64_t phase =
                how == PhaseGiven::by_parity ? given % 2 : std::bit_cast<BarrierState>(given).phase;
            if (read_barrier(warp, op, *target, lane).phase != phase) completed |= lane_bit(lane);
        }
    }
    set_lanes(warp.registers, op.out[0].row, lanes, [&](int lane) { return has_lane(completed, lane); });
    warp.registers.define(op.out[0].row, 1, lanes);
    if (completed != lanes) warp.note_poll(barriers[first_lane(lanes & ~completed)]);
    Targets acquired(warp, op, completed, Direction::load, barrier_bytes, barriers);
    while (acquired.next()) acquired.announce();
}

Op& emit_barrier_op(Decoder& decoder, BoundHandler run, std::size_t address, Operand input) {
    Op& op = emit_access(decoder, run, decoder.operand(address));
    op.in = {input};
    op.strength = Strength::atomic;
    return op;
}

void decode_memory_barrier(Decoder& decoder) {
    if (decoder.take("init")) {
        emit_barrier_op(decoder, run_barrier_init, 0, decoder.source(1, word_type)).strength =
            Strength::plain;
    } else if (decoder.take("inval")) {
        decoder.take_one_of({"shared", "shared::cta"});
    } else if (decoder.take("pending_count")) {
        const Operand token = decoder.source(1, address_type);
        decoder.emit_copy(decoder.destination(0, word_type), token.word(0));
    } else if (decoder.take("test_wait")) {
        const bool parity = decoder.take("parity");
        const auto run = with_data<run_barrier_test>(parity ? PhaseGiven::by_parity : PhaseGiven::by_token);
        Op& op = emit_barrier_op(decoder, run, 1, decoder.source(2, parity ? word_type : address_type));
        op.out.push_back(decoder.destination(0, predicate_type));
    } else if (const auto arrival = decoder.take_enum<Arrival>({"arrive", "arrive_drop"})) {
        decoder.take("noComplete");
        const Operand count =
            decoder.operand_count() > 2 ? decoder.source(2, word_type) : decoder.constant(1, word_type);
        Op& op = emit_barrier_op(decoder, with_data<run_barrier_arrive>(*arrival), 1, count);
        op.out.push_back(decoder.destination(0, address_type));
    } else {
        throw Unsupported{};
    }
}

const Family memory_barrier_family = {{"mbarrier", decode_memory_barrier}};

}  // namespace

void decode_arrival_of_copies(Decoder& decoder) {
    unsupported_if(!decoder.take("arrive"));
    // Without .noinc the barrier expects one more arrival, which the copies then make.
    const Operand count = decoder.constant(decoder.take("noinc") ? 1 : 0, word_type);
    emit_barrier_op(decoder, with_data<run_barrier_arrive>(Arrival::with_copies), 0, count);
}

}  // namespace warpbook::simulator::machine
