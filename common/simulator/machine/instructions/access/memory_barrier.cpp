// mbarrier: the barrier in shared memory behind cuda::barrier and a block's cuda::pipeline. To an observer,
// an arrival is a fence and an atomic, and a wait that succeeds is an atomic load.
#include "simulator/machine/instructions/access/memory_barrier.hpp"

#include "simulator/machine/execution/cluster.hpp"
#include "simulator/machine/instructions/access/targets.hpp"
#include "simulator/machine/instructions/families.hpp"
#include "simulator/machine/instructions/lanewise.hpp"

namespace warpbook::simulator::machine {
namespace {

// PTX leaves the object's eight bytes to the machine. A token is their value before an arrival.
constexpr int count_bits = 20;
struct BarrierState {
    std::uint64_t pending : count_bits;
    std::uint64_t expected : count_bits;
    std::uint64_t bytes_due : 23;  // It wraps round if bytes come before they are expected.
    std::uint64_t phase : 1;
};
static_assert(sizeof(BarrierState) == barrier_bytes);

using StepKind = BarrierStep::Kind;
enum class Arrival : std::uint8_t { plain, drops_out, with_copies };
struct ArrivalModes {
    Arrival arrival = Arrival::plain;
    bool expects_bytes = false;  // The input is their number, and it arrives once.
};
// How a test names the phase that it asks about.
enum class PhaseGiven : std::uint8_t { by_token, by_parity };

// One lane's use of one barrier.
class BarrierUse {
public:
    BarrierUse(Warp& warp, const Op& op, int lane, Region& region, std::uint64_t offset)
        : warp_(warp), op_(op), lane_(lane), region_(region), offset_(offset) {}
    BarrierUse(Warp& warp, const Op& op, int lane, const Target& target)
        : BarrierUse(warp, op, lane, region_of(warp, op, lane, target), target.offsets[lane]) {}

    SharedPlace place() const { return {&region_, offset_}; }

    BarrierState state() const {
        const Datum datum = read_region(warp_, op_, region_, offset_, lane_, barrier_bytes);
        if (datum.worst_mark() != defined)
            warp_.report_undefined(datum.worst_mark(), Use::atomic, op_, lane_);
        return std::bit_cast<BarrierState>(datum.value);
    }

    void step(StepKind kind, std::uint32_t amount, bool drops_out = false) const {
        BarrierState next = kind == StepKind::init ? BarrierState{amount, amount, 0, 0} : state();
        if (kind == StepKind::arrival) next.pending -= amount;
        if (kind == StepKind::expectation) next.bytes_due += amount;
        if (kind == StepKind::delivery) next.bytes_due -= amount;
        if (drops_out) next.expected -= amount;
        const bool ends_phase = next.pending == 0 && next.bytes_due == 0 && amount != 0;
        if (ends_phase) {
            next.pending = next.expected;
            next.phase ^= 1;
            for (Warp& any : region_.block->warps())
                any.copies.barrier_completed(any, region_.address + offset_);
        }
        std::memcpy(region_.data + offset_, &next, barrier_bytes);
        std::fill_n(region_.marks + offset_, barrier_bytes, defined);
        warp_.block.cluster().note_change();
        warp_.launch.announce(&Observer::barrier_stepped,
                              BarrierStep{&warp_, warp_.site(op_), lane_, place(), kind, amount, ends_phase});
    }

private:
    static Region& region_of(Warp& warp, const Op& op, int lane, const Target& target) {
        if (target.region && target.region->is_shared()) return *target.region;
        raise_fault(warp, op, lane, Fault::Cause::wrong_space, Direction::atomic,
                    addresses_in(warp, op.address)[lane], barrier_bytes);
        warp.launch.abandon(Outcome::illegal_address);
    }

    Warp& warp_;
    const Op& op_;
    int lane_;
    Region& region_;
    std::uint64_t offset_;
};

// Any step but an arrival.
void run_barrier_step(Warp& warp, const Op& op, Mask lanes, StepKind kind) {
    Targets targets(warp, op, lanes, kind == StepKind::init ? Direction::store : Direction::atomic,
                    barrier_bytes);
    while (const Target* target = targets.next()) {
        for (const int lane : Lanes(target->lanes))
            BarrierUse(warp, op, lane, *target).step(kind, warp.registers[op.in[0].row][lane]);
        targets.announce(kind == StepKind::init ? 0 : target->lanes);
    }
}

void run_barrier_arrive(Warp& warp, const Op& op, Mask lanes, ArrivalModes modes) {
    Targets targets(warp, op, lanes, Direction::atomic, barrier_bytes);
    while (const Target* target = targets.next()) {
        const auto address_of = [&](int lane) { return target->region->address + target->offsets[lane]; };
        for (Mask rest = modes.arrival == Arrival::with_copies ? target->lanes : 0; rest != 0;) {
            const std::uint64_t barrier = address_of(first_lane(rest));
            const Mask same = rest & lanes_where([&](int lane) { return address_of(lane) == barrier; });
            warp.copies.attach_to_barrier(warp, same, barrier);
            rest &= ~same;
        }
        const bool is_own = target->region->block == &warp.block;
        warp.launch.announce(&Observer::fenced, warp, target->lanes,
                             Fence{is_own ? Scope::block : Scope::device});
        for (const int lane : Lanes(target->lanes)) {
            const BarrierUse barrier(warp, op, lane, *target);
            const std::uint32_t amount = warp.registers[op.in[0].row][lane];
            if (op.out.size() != 0)
                warp.registers.write(op.out[0].row, lane, barrier_bytes,
                                     {std::bit_cast<std::uint64_t>(barrier.state())});
            if (modes.expects_bytes) barrier.step(StepKind::expectation, amount);
            barrier.step(StepKind::arrival, modes.expects_bytes ? 1 : amount,
                         modes.arrival == Arrival::drops_out);
        }
        targets.announce(target->lanes);
    }
}

void run_barrier_test(Warp& warp, const Op& op, Mask lanes, PhaseGiven how) {
    const auto barriers = addresses_in(warp, op.address);
    Mask completed = 0;
    Targets targets(warp, op, lanes, Direction::load, barrier_bytes);
    while (const Target* target = targets.next()) {
        const auto phase_of = [&](int lane) -> std::uint64_t {
            if (how == PhaseGiven::by_parity) return warp.registers[op.in[0].row][lane] % 2;
            return lane_value<BarrierState>(&warp.registers[op.in[0].row], lane).phase;
        };
        for (Mask rest = target->lanes; rest != 0;) {
            const int first = first_lane(rest);
            const Mask alike = rest & lanes_where([&](int lane) {
                                   return target->offsets[lane] == target->offsets[first] &&
                                          phase_of(lane) == phase_of(first);
                               });
            const BarrierUse barrier(warp, op, first, *target);
            const bool is_over = barrier.state().phase != phase_of(first);
            warp.note_poll({&warp, warp.site(op), alike, Poll::For::phase, is_over, barrier.place()});
            completed |= is_over ? alike : 0;
            rest &= ~alike;
        }
    }
    set_lanes(warp.registers, op.out[0].row, lanes, [&](int lane) { return has_lane(completed, lane); });
    warp.registers.define(op.out[0].row, 1, lanes);
    Targets acquired(warp, op, completed, Direction::load, barrier_bytes, barriers);
    while (acquired.next()) acquired.announce();
}

std::uint32_t pending_in(std::uint32_t token) {
    return token % (1U << count_bits);
}

Op& emit_barrier_op(Decoder& decoder, BoundHandler run, std::size_t address, Operand input) {
    Op& op = emit_access(decoder, run, decoder.operand(address));
    op.in = {input};
    op.strength = Strength::atomic;
    op.is_at_mbarrier = true;
    return op;
}

void decode_memory_barrier(Decoder& decoder) {
    if (decoder.take("init")) {
        emit_barrier_op(decoder, with_data<run_barrier_step>(StepKind::init), 0, decoder.source(1, word_type))
            .strength = Strength::plain;
    } else if (decoder.take("inval")) {
        decoder.take_one_of({"shared", "shared::cta"});
    } else if (decoder.take("pending_count")) {
        const Operand token = decoder.source(1, address_type);
        decoder.emit(lanewise<pending_in>, Propagation::compute, {decoder.destination(0, word_type)},
                     {token.word(0)});
    } else if (decoder.take_one_of({"test_wait", "try_wait"})) {
        const bool parity = decoder.take("parity");
        const auto run = with_data<run_barrier_test>(parity ? PhaseGiven::by_parity : PhaseGiven::by_token);
        Op& op = emit_barrier_op(decoder, run, 1, decoder.source(2, parity ? word_type : address_type));
        op.out.push_back(decoder.destination(0, predicate_type));
        if (op.ordering == Ordering::unstated) op.ordering = Ordering::acquire;
    } else if (const auto arrival = decoder.take_enum<Arrival>({"arrive", "arrive_drop"})) {
        decoder.take("noComplete");
        const Operand count =
            decoder.operand_count() > 2 ? decoder.source(2, word_type) : decoder.constant(1, word_type);
        Op& op = emit_barrier_op(
            decoder, with_data<run_barrier_arrive>({*arrival, decoder.take("expect_tx")}), 1, count);
        op.out.push_back(decoder.destination(0, address_type));
    } else if (const auto change = decoder.take_one_of({"expect_tx", "complete_tx"})) {
        emit_barrier_op(
            decoder, with_data<run_barrier_step>(*change == 0 ? StepKind::expectation : StepKind::delivery),
            0, decoder.source(1, word_type));
    } else {
        throw Unsupported{};
    }
}

const Family memory_barrier_family = {{"mbarrier", decode_memory_barrier}};

}  // namespace

void deliver_bytes(Warp& warp, const Op& op, int lane, Region& region, std::uint64_t offset,
                   std::uint32_t bytes) {
    BarrierUse(warp, op, lane, region, offset).step(StepKind::delivery, bytes);
}

void decode_arrival_of_copies(Decoder& decoder) {
    unsupported_if(!decoder.take("arrive"));
    // Without .noinc the barrier expects one more arrival, which the copies then make.
    const Operand count = decoder.constant(decoder.take("noinc") ? 1 : 0, word_type);
    emit_barrier_op(decoder, with_data<run_barrier_arrive>({Arrival::with_copies}), 0, count);
}

}  // namespace warpbook::simulator::machine
