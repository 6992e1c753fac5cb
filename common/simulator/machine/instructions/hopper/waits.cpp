#include "simulator/machine/instructions/hopper/waits.hpp"

#include "simulator/machine/instructions/lanewise.hpp"

namespace warpbook::simulator::machine {

void emit_wait(Decoder& decoder, BoundHandler poll) {
    // Lanes that the instruction's own guard leaves out do not wait.
    const Operand is_kept = decoder.temporary(predicate_type);
    decoder.emit_copy(is_kept, decoder.constant(0, predicate_type));
    decoder.function().code.back().guarded = false;
    decoder.emit(poll, Propagation::by_handler, {is_kept});
    Op& again = decoder.emit(Flow::branch);
    again.jump_to = again.instruction;
    again.guarded = true;
    again.guard_negated = false;
    again.guard = is_kept.row;
}

void conclude_poll(Warp& warp, const Op& op, Mask lanes, Mask kept, Poll::For what) {
    set_lanes(warp.registers, op.out[0].row, lanes, [&](int lane) { return has_lane(kept, lane); });
    if (kept != 0) warp.note_poll({&warp, warp.site(op), kept, what, false});
    if (kept != lanes) warp.note_poll({&warp, warp.site(op), lanes & ~kept, what, true});
}

}  // namespace warpbook::simulator::machine
