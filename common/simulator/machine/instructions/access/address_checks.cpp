// The ops that go before an access, to check what its own instruction cannot show.
#include "simulator/machine/instructions/access/targets.hpp"
#include "simulator/machine/instructions/families.hpp"
#include "simulator/machine/instructions/lanewise.hpp"

namespace warpbook::simulator::machine {
namespace {

struct SubscriptBound {
    std::uint32_t bytes = 0;
    std::uint32_t subscript = 0;  // In Function::subscripts.
};

[[gnu::noinline]] void announce_subscript(Warp& warp, const Op& op, Mask lanes, SubscriptBound bound) {
    // An undefined subscript is the access's to report.
    lanes &= ~warp.registers.undefined(op.in[0].row, 2);
    if (lanes == 0) return;
    const Subscript& subscript = warp.frame().function->subscripts[bound.subscript];
    const auto scaled = lane_value<std::int64_t>(&warp.registers[op.in[0].row], first_lane(lanes));
    warp.launch.announce_suspicion(&Observer::left_array, warp.site(op), warp.thread(first_lane(lanes)),
                                   subscript, scaled / static_cast<std::int64_t>(subscript.stride));
}

void run_subscript_check(Warp& warp, const Op& op, Mask lanes, SubscriptBound bound) {
    const Row* rows = &warp.registers[op.in[0].row];
    Row is_outside;
    for (int lane = 0; lane < warp_size; ++lane)
        is_outside[lane] = (rows[0][lane] >= bound.bytes ? 1 : 0) | rows[1][lane];
    const Mask outside = lanes & lanes_not_zero(is_outside);
    if (outside != 0) [[unlikely]]
        announce_subscript(warp, op, outside, bound);
}

struct VectorAccess {
    int alignment = 0;
    Direction direction = Direction::load;
};

void run_alignment_check(Warp& warp, const Op& op, Mask lanes, VectorAccess vector) {
    const Row& base = warp.registers[op.address.base.row];
    const auto offset = static_cast<std::uint32_t>(op.address.offset);
    const Mask misaligned =
        lanes & ~warp.registers.undefined(op.address.base.row, 2) &
        lanes_where([&](int lane) { return ((base[lane] + offset) & (vector.alignment - 1)) != 0; });
    if (misaligned == 0) return;
    const int lane = first_lane(misaligned);
    const std::uint64_t address = addresses_in(warp, op.address)[lane];
    // An address that is wrong in other ways too is the access's to report.
    if (const Region* region = region_near(warp, address); region && region->holds(address, 1))
        raise_fault(warp, op, lane, Fault::Cause::misaligned, vector.direction, address, vector.alignment);
}

}  // namespace

void emit_check(Decoder& decoder, const SubscriptCheck& check) {
    const std::uint64_t bytes = check.subscript.extent * check.subscript.stride;
    if (bytes == 0 || bytes > UINT32_MAX) return;
    std::vector<Subscript>& subscripts = decoder.function().subscripts;
    const SubscriptBound bound{static_cast<std::uint32_t>(bytes),
                               static_cast<std::uint32_t>(subscripts.size())};
    subscripts.push_back(check.subscript);
    const Operand scaled = decoder.source(check.scaled, address_type);
    decoder.emit(with_data<run_subscript_check>(bound), Propagation::by_handler, {}, {scaled});
}

void emit_check(Decoder& decoder, const AlignmentCheck& check) {
    const Address address = decoder.address(check.address, false);
    decoder.emit(with_data<run_alignment_check>({check.alignment, check.direction})).address = address;
}

}  // namespace warpbook::simulator::machine
