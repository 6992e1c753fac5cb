#include "simulator/machine/instructions/access/targets.hpp"

#include <cstring>
#include <utility>

#include "simulator/interface/probe.hpp"
#include "simulator/machine/execution/block.hpp"
#include "simulator/machine/execution/rehearsal.hpp"
#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/memory/addresses.hpp"
#include "simulator/machine/parallel/worker.hpp"

namespace warpbook::simulator::machine {

Place place_in(const FrameVariable& variable, std::int64_t offset) {
    return {Space::local, nullptr, variable.shape, variable.end - variable.begin, offset - variable.begin};
}

Place place_in(const Region& region, std::uint64_t address) {
    return {region.space(), &region, region.shape, region.bytes,
            static_cast<std::int64_t>(address - region.address)};
}

Place Target::place(int lane) const {
    return region ? place_in(*region, region->address + offsets[lane])
                  : place_in(*variable, static_cast<std::int64_t>(offsets[lane]));
}

PerLane<std::uint64_t> addresses_in(const Warp& warp, const Address& address) {
    const Row* rows = &warp.registers[address.base.row];
    const std::int64_t offset = address.offset;
    PerLane<std::uint64_t> all;
    if (address.in_shared_window()) {
        for (int lane = 0; lane < warp_size; ++lane)
            all[lane] = addresses::shared_window + static_cast<std::uint32_t>(rows[0][lane] + offset);
    } else {
        for (int lane = 0; lane < warp_size; ++lane)
            all[lane] = lane_value<std::uint64_t>(rows, lane) + offset;
    }
    return all;
}

Mask lanes_with_address(Warp& warp, const Op& op, const Operand& base, Mask lanes) {
    const Mask undefined = warp.require_defined(base, Use::address, op, lanes);
    if (undefined != 0) warp.launch.fail(Outcome::illegal_address);
    return lanes & ~undefined;
}

void raise_fault(Warp& warp, const Fault& fault) {
    const bool misaligned = fault.cause == Fault::Cause::misaligned || fault.cause == Fault::Cause::stride;
    warp.launch.announce(&Observer::faulted, fault);
    warp.launch.fail(misaligned ? Outcome::misaligned_address : Outcome::illegal_address);
    warp.add_instructions(1);
}

void raise_fault(Warp& warp, const Op& op, int lane, Fault::Cause cause, Direction direction,
                 std::uint64_t address, int bytes) {
    Fault fault{cause, warp.site(op), warp.thread(lane), direction, bytes, address, {}, op.via};
    if (const Region* region = region_near(warp, address)) fault.place = place_in(*region, address);
    raise_fault(warp, fault);
}

void refuse(Warp& warp, const Op& op, int lane, const EngineMistake& mistake) {
    using enum EngineMistake::Kind;
    warp.launch.announce(&Observer::misused_engine, warp.site(op), warp.thread(lane), mistake);
    const bool is_misaligned = mistake.kind == misaligned_tile || mistake.kind == misaligned_array;
    warp.launch.abandon(is_misaligned ? Outcome::misaligned_address : Outcome::failure);
}

void refuse_absent_block(Warp& warp, const Op& op, int lane, std::uint64_t address) {
    if (!warp.launch.program.is_for_hopper() || !addresses::is_shared(address)) return;
    const std::uint32_t rank = warp.block.rank_at(address);
    if (rank == volume(warp.launch.configuration.cluster))
        refuse(warp, op, lane, {EngineMistake::Kind::no_such_block});
}

Targets::Targets(Warp& warp, const Op& op, Mask lanes, Direction direction, int bytes,
                 const PerLane<std::uint64_t>& addresses)
    : warp_(warp),
      op_(op),
      remaining_(lanes),
      direction_(direction),
      bytes_(bytes),
      has_addresses_(true),
      addresses_(addresses) {}

void Targets::prepare_region() {
    const Region& region = *target_.region;
    if (!region.fresh_pages.empty()) [[unlikely]] {
        const bool is_dense = target_.spread.layout == Layout::dense;
        for (const int lane : Lanes(is_dense ? 1 : target_.lanes))
            region.poison_fresh_pages(target_.offsets[lane],
                                      std::uint64_t{is_dense ? warp_size : 1U} * bytes_);
    }
    Worker* const worker = warp_.launch.worker;
    if (worker && op_.strength != Strength::plain) worker->admit(op_, warp_.site(op_));
    if (worker && direction_ != Direction::load)
        worker->undo.keep(region, target_.offsets, bytes_, target_.spread.layout);
    const Options& options = warp_.launch.options;
    if (options.rehearsal || options.undo) [[unlikely]] {
        // The host may be watching.
        if (region.host_visible() && op_.strength != Strength::plain && region.kind != Region::Kind::managed)
            warp_.launch.require_real_run();
        // A grid barrier's counter ends with its launch.
        if (direction_ == Direction::load || region.address == warp_.launch.grid_barrier_address()) return;
        if (options.rehearsal) options.rehearsal->keep(region, target_.offsets, target_.lanes, bytes_);
        if (options.undo) options.undo->keep(region, target_.offsets, bytes_, target_.spread.layout);
    }
}

const Target* Targets::find_next() {
    if (!std::exchange(has_addresses_, true)) addresses_ = addresses_in(warp_, op_.address);
    const std::uint64_t size = bytes_;
    while (remaining_ != 0) {
        const int first = first_lane(remaining_);
        const std::uint64_t address = addresses_[first];
        const std::optional<Span> span = locate(address);
        if (!span) {
            fault(Fault::Cause::unmapped, first);
            continue;
        }
        const std::uint64_t first_offset = target_.offsets[first] = address - span->start;
        const std::uint64_t lowest = span->start + span->begin;
        const std::uint64_t room = span->end - span->begin;
        const Region* region = target_.region;
        if (region && region->freed) {
            fault(Fault::Cause::freed, first);
        } else if (size > room || address - lowest > room - size) {
            fault(Fault::Cause::outside, first);
        } else if ((address & (size - 1)) != 0) {
            fault(Fault::Cause::misaligned, first);
        } else if (region && region->kind == Region::Kind::constant && direction_ != Direction::load) {
            fault(Fault::Cause::read_only, first);
        } else if (!region && direction_ == Direction::atomic) {
            fault(Fault::Cause::wrong_space, first);
        } else {
            for (int lane = 0; lane < warp_size; ++lane)
                target_.offsets[lane] = addresses_[lane] - span->start;
            const Mask served = remaining_ & lanes_where([&](int lane) {
                                    const bool inside = addresses_[lane] - lowest <= room - size;
                                    const bool aligned = (addresses_[lane] & (size - 1)) == 0;
                                    return inside && aligned;
                                });
            for (const int lane : Lanes(~served)) target_.offsets[lane] = first_offset;
            target_.lanes = served;
            if (region && !region->is_shared()) prepare_region();
            remaining_ &= ~served;
            return &target_;
        }
    }
    return nullptr;
}

void Targets::announce_access(Mask changed) const {
    const Site site = warp_.site(op_);
    if (target_.region) {
        const Strength strength = op_.strength;
        const Access access{&warp_,           site,    target_.region,        direction_,
                            strength,         bytes_,  target_.lanes,         changed,
                            &target_.offsets, op_.via, target_.spread.layout, issuer_};
        warp_.launch.announce(&Observer::accessed, access);
        if (strength != Strength::plain && changed == 0)
            warp_.note_poll(target_.region->address + target_.offsets[0]);
    } else if (warp_.launch.options.details && !target_.variable->is_parameter) {
        warp_.launch.announce(
            &Observer::accessed_local,
            LocalAccess{&warp_, site, target_.variable, direction_, bytes_, target_.lanes, &target_.offsets});
    }
}

std::optional<Targets::Span> Targets::locate(std::uint64_t address) {
    target_.region = nullptr;
    target_.variable = nullptr;
    if (addresses::is_local(address)) {
        const Frame* frame = &warp_.frame();
        while (frame && frame->depth != addresses::local_depth(address)) frame = frame->caller;
        const std::uint32_t number = addresses::local_variable(address);
        if (!frame || number >= frame->function->variables.size()) return std::nullopt;
        const FrameVariable& variable = frame->function->variables[number];
        target_.variable = &variable;
        target_.rows = variable.row.in_frame_at(frame->base);
        return Span{addresses::of_local(frame->depth, number, 0), variable.begin, variable.end};
    }
    if (addresses::is_shared(address)) {
        const auto [region, start] = warp_.block.shared_in_cluster(address);
        target_.region = region;
        return region ? std::optional(Span{start, 0, region->bytes}) : std::nullopt;
    }
    target_.region = region_near(warp_, address);
    if (!target_.region) return std::nullopt;
    return Span{target_.region->address, 0, target_.region->bytes};
}

void Targets::fault(Fault::Cause cause, int lane) {
    if (cause == Fault::Cause::unmapped) refuse_absent_block(warp_, op_, lane, addresses_[lane]);
    Fault fault{cause, warp_.site(op_), warp_.thread(lane), direction_, bytes_, addresses_[lane],
                {},    op_.via};
    if (cause != Fault::Cause::unmapped) fault.place = target_.place(lane);
    raise_fault(warp_, fault);
    remaining_ &= ~lane_bit(lane);
}

Datum read_target(Warp& warp, const Op& op, const Target& target, int lane, int bytes, std::uint32_t offset) {
    const std::uint64_t at = target.offsets[lane] + offset;
    Datum datum;
    if (const Region* region = target.region) {
        std::memcpy(&datum.value, region->data + at, bytes);
        // One block's buffers are too large to have been filled.
        if (!warp.launch.options.keeps_marks || (warp.launch.options.only_block && !region->is_shared()))
            return datum;
        std::memcpy(&datum.marks, region->marks + at, bytes);
        if (datum.marks != repeated(defined)) {
            region->detect_host_writes(at, bytes);
            std::memcpy(&datum.marks, region->marks + at, bytes);
        }
    } else {
        datum = warp.registers.read(target.rows, lane, bytes, at);
    }
    if (datum.marks == repeated(defined)) return datum;
    for (int byte = 0; byte < bytes; ++byte) {
        if (datum.mark(byte) != unwritten) continue;
        datum.set_mark(byte, warp.origin_at(op, lane, [&] {
            Origin origin{.place = target.place(lane), .bytes = bytes};
            origin.place.offset += offset;
            for (int i = 0; i < bytes; ++i) origin.written_bytes += datum.mark(i) == defined ? 1 : 0;
            return origin;
        }));
        // Where the host can write, the byte holds poison already, or else data that merely looks like it.
        if (target.region && target.region->host_visible()) continue;
        datum.value = (datum.value & ~(0xFFULL << (8 * byte))) | std::uint64_t{unwritten_byte} << (8 * byte);
    }
    return datum;
}

bool write_target(Warp& warp, const Target& target, int lane, int bytes, Datum datum, std::uint32_t offset) {
    const std::uint64_t at = target.offsets[lane] + offset;
    const Region* region = target.region;
    if (!region) {
        warp.registers.write(target.rows, lane, bytes, datum, at);
        return true;
    }
    // An undefined value that outlasts its block needs a true origin.
    if (!region->is_shared() && datum.narrowed(bytes).marks != repeated(defined))
        warp.launch.go_beyond_memory();
    const bool changed =
        std::memcmp(region->data + at, &datum.value, bytes) != 0 || region->marks[at] == unwritten;
    std::memcpy(region->data + at, &datum.value, bytes);
    std::memcpy(region->marks + at, &datum.marks, bytes);
    // The host may overwrite these bytes unseen. Poison would show that; an origin's mark would not.
    for (int byte = 0; region->host_visible() && byte < bytes; ++byte) {
        if (datum.mark(byte) != defined && !region->assumed_written) region->poison(at + byte, 1);
    }
    return changed;
}

}  // namespace warpbook::simulator::machine
