// How undefined values travel through arithmetic, and what happens when one is relied on.
#include "simulator/machine/execution/warp.hpp"

namespace warpbook::simulator::machine {
namespace {

bool wholly_undefined(const Datum& datum, int bytes) {
    for (int byte = 0; byte < bytes; ++byte) {
        if (datum.mark(byte) == defined) return false;
    }
    return true;
}

std::uint64_t masked_marks(const Op& op, const Datum& one, const Datum& other) {
    const std::uint64_t all_ones = op.in[0].bytes == 1 ? 1 : 0xFF;  // Only a predicate has one byte.
    const std::uint64_t neutral = op.propagation == Propagation::bitwise_and ? all_ones : 0;
    Datum result;
    for (int byte = 0; byte < op.in[0].bytes; ++byte) {
        const bool one_is_mask = one.mark(byte) == defined;
        const Datum& mask = one_is_mask ? one : other;
        const bool keeps = mask.mark(byte) != defined || (mask.value >> (8 * byte) & 0xFF) == neutral;
        if (keeps) result.set_mark(byte, (one_is_mask ? other : one).mark(byte));
    }
    return result.marks;
}

std::uint64_t marks_of_result(Warp& warp, const Op& op, int lane) {
    const auto input = [&](int i) { return warp.read_with_origin(op.in[i], op, lane); };
    if (op.propagation == Propagation::convert)
        return input(0).narrowed(op.in[0].bytes, op.in[0].is_signed).marks;
    if (op.propagation == Propagation::bitwise_and || op.propagation == Propagation::bitwise_or)
        return masked_marks(op, input(0), input(1));
    if (op.propagation == Propagation::select) {
        const Datum condition = input(2);
        if (condition.worst_mark() != defined) return repeated(as_computed(condition.worst_mark()));
        return input(condition.value != 0 ? 0 : 1).marks;
    }
    for (int i = 0; i < op.in.size(); ++i) {
        const Datum datum = input(i);
        const bool counts = op.propagation == Propagation::compute || wholly_undefined(datum, op.in[i].bytes);
        if (counts && datum.worst_mark() != defined) return repeated(as_computed(datum.worst_mark()));
    }
    return repeated(defined);
}

}  // namespace

// Runs the op as well: its outputs may be among its inputs.
void Warp::propagate_undefined(const Op& op, Mask lanes) {
    Mask suspects = 0;
    for (const Operand& in : op.in) suspects |= registers.undefined(in.row, in.rows()) & lanes;
    if (suspects == 0) [[likely]] {
        op.run(*this, op, lanes);
        for (const Operand& out : op.out) registers.define(out.row, out.rows(), lanes);
        return;
    }
    PerLane<std::uint64_t> marks;
    for (const int lane : Lanes(suspects)) marks[lane] = marks_of_result(*this, op, lane);
    op.run(*this, op, lanes);
    for (const Operand& out : op.out) {
        registers.define(out.row, out.rows(), lanes);
        for (const int lane : Lanes(suspects)) {
            const Datum result{registers.read(out.row, lane, out.bytes).value, marks[lane]};
            registers.write(out.row, lane, out.bytes, result);
        }
    }
}

Datum Warp::read_with_origin(const Operand& operand, const Op& op, int lane) {
    Datum datum = registers.read(operand.row, lane, operand.bytes);
    for (int byte = 0; byte < operand.bytes; ++byte) {
        if (datum.mark(byte) != unwritten) continue;
        datum.set_mark(byte, origin_at(op, lane, [] { return Origin{.source = Origin::Source::variable}; }));
    }
    return datum;
}

Mask Warp::report_undefined(const Operand& operand, Use use, const Op& op, Mask suspects) {
    Mask undefined = 0;
    for (const int lane : Lanes(suspects)) {
        const Mark mark = read_with_origin(operand, op, lane).worst_mark();
        if (mark == defined) continue;
        if (undefined == 0) report_undefined(mark, use, op, lane);
        undefined |= lane_bit(lane);
    }
    return undefined;
}

void Warp::report_undefined(Mark mark, Use use, const Op& op, int lane) {
    launch.announce_suspicion(&Observer::used_undefined, site(op), thread(lane), use,
                              launch.device.origins[mark]);
}

Mark Warp::add_origin(Origin origin, const Op& op, int lane, int variant) {
    origin.variant = variant;
    origin.program = &launch.program;
    origin.site = site(op);
    origin.thread = thread(lane);
    origin.grid = launch.configuration.grid;
    origin.block = launch.configuration.block;
    if (origin.place.space == Space::shared) origin.place.region = nullptr;
    return launch.device.origins.add(std::move(origin));
}

}  // namespace warpbook::simulator::machine
