// cp.async: copies from global to shared memory that bypass the registers, and the waits for them.
#include "simulator/machine/instructions/access/targets.hpp"
#include "simulator/machine/instructions/families.hpp"
#include "simulator/machine/memory/addresses.hpp"

namespace warpbook::simulator::machine {
namespace {

constexpr int widest_copy = 16;

// What each lane copies. Bytes that it does not fetch stay zero.
class CopyBuffer {
public:
    void load(Warp& warp, const Op& op, const Target& target, int bytes, const PerLane<int>& starts) {
        for (const int lane : Lanes(target.lanes)) {
            for (int at = 0; at < bytes; at += 8) {
                const int width = std::min(bytes, 8);
                const Datum datum = read_target(warp, op, target, lane, width, at);
                Datum& half = halves_[lane][(starts[lane] + at) / 8];
                const int shift = 8 * (starts[lane] % 8);
                half.value |= datum.value << shift;
                half.marks = (half.marks & ~(low_bytes(width) << shift)) | (datum.marks & low_bytes(width))
                                                                               << shift;
            }
        }
    }

    // Returns the lanes that changed anything.
    Mask store(Warp& warp, const Target& target, int bytes) const {
        Mask changed = 0;
        for (const int lane : Lanes(target.lanes)) {
            for (int at = 0; at < bytes; at += 8) {
                if (write_target(warp, target, lane, std::min(bytes, 8), halves_[lane][at / 8], at))
                    changed |= lane_bit(lane);
            }
        }
        return changed;
    }

private:
    PerLane<std::array<Datum, widest_copy / 8>> halves_{};
};

// The op's address is the destination. Its inputs are the source's base, and how much of the source to read.
struct CopyModes {
    std::int64_t source_offset = 0;
    int size = 0;
    bool all_or_nothing = false;  // The amount is no number of bytes, but a predicate that says "nothing".
};

CopyBuffer load_source(Warp& warp, const Op& op, Mask lanes, CopyModes modes) {
    const int size = modes.size;
    const Address source{op.in[0], modes.source_offset};
    const Operand& amount = op.in[1];
    warp.require_defined(amount, Use::address, op, lanes);
    const Row& given = warp.registers[amount.row];
    PerLane<int> wanted{};
    for (const int lane : Lanes(lanes)) {
        wanted[lane] = modes.all_or_nothing ? (given[lane] != 0 ? 0 : size)
                                            : static_cast<int>(std::min<std::uint32_t>(given[lane], size));
    }
    lanes =
        lanes_with_address(warp, op, source.base, lanes_where([&](int lane) { return wanted[lane] != 0; }));
    auto sources = addresses_in(warp, source);
    for (const int lane : Lanes(lanes)) {
        const bool global = !addresses::is_shared(sources[lane]) && !addresses::is_local(sources[lane]);
        if (global && sources[lane] % size == 0) continue;
        raise_fault(warp, op, lane, global ? Fault::Cause::misaligned : Fault::Cause::wrong_space,
                    Direction::load, sources[lane], size);
        lanes &= ~lane_bit(lane);
    }
    // Every access is a power of two, so a part of 13 bytes is fetched as 8, 4 and 1.
    CopyBuffer buffer;
    PerLane<int> fetched{};
    for (int bytes = size; bytes > 0; bytes /= 2) {
        const Mask some = lanes & lanes_where([&](int lane) { return (wanted[lane] & bytes) != 0; });
        if (some == 0) continue;
        Targets targets(warp, op, some, Direction::load, bytes, sources);
        while (const Target* target = targets.next()) {
            buffer.load(warp, op, *target, bytes, fetched);
            targets.announce();
        }
        for (const int lane : Lanes(some)) {
            sources[lane] += bytes;
            fetched[lane] += bytes;
        }
    }
    return buffer;
}

void run_async_copy(Warp& warp, const Op& op, Mask lanes, CopyModes modes) {
    const int size = modes.size;
    const CopyBuffer buffer = load_source(warp, op, lanes, modes);
    Targets targets(warp, op, lanes, Direction::store, size);
    while (const Target* target = targets.next()) {
        targets.announce(buffer.store(warp, *target, size));
        warp.copies.start(warp, {warp.site(op), target->region, size, target->lanes, target->offsets});
    }
}

void run_commit(Warp& warp, const Op&, Mask lanes) {
    warp.copies.commit(lanes);
}

void run_wait_group(Warp& warp, const Op& op, Mask lanes, std::uint32_t groups_left) {
    warp.copies.wait(warp, warp.site(op), lanes, groups_left);
}

void decode_copy(Decoder& decoder) {
    unsupported_if(!decoder.take_one_of({"ca", "cg"}) || !decoder.take("global"));
    unsupported_if(!decoder.take_one_of({"shared", "shared::cta"}));
    const std::int64_t size = decoder.operand(2).value;
    unsupported_if(size != 4 && size != 8 && size != 16);
    const bool has_policy = decoder.opcode().find("cache_hint") != std::string_view::npos;
    const std::size_t part = decoder.operand_count() > (has_policy ? 4 : 3) ? 3 : 2;
    const bool all_or_nothing = decoder.is_predicate(decoder.operand(part));
    const Address to = decoder.address(decoder.operand(0), true);
    const Address from = decoder.address(decoder.operand(1), false);
    const Operand amount = decoder.source(part, all_or_nothing ? predicate_type : word_type);
    Op& op = decoder.emit(with_data<run_async_copy>({from.offset, static_cast<int>(size), all_or_nothing}));
    op.in = {from.base, amount};
    op.address = to;
    op.via = Via::async_copy;
}

void decode_async(Decoder& decoder) {
    unsupported_if(!decoder.take("async"));
    if (decoder.take("mbarrier")) return decode_arrival_of_copies(decoder);
    const bool commits = decoder.take("commit_group") || decoder.has("wait_all");
    const bool waits = decoder.take_one_of({"wait_all", "wait_group"}).has_value();
    if (commits) decoder.emit(run_commit);
    if (waits) decoder.emit(with_data<run_wait_group>(commits ? 0 : decoder.operand(0).value));
    if (!commits && !waits) decode_copy(decoder);
}

// The simulator has no caches, so a cache policy does nothing.
void decode_create_policy(Decoder& decoder) {
    for (const std::string_view modifier : {"fractional", "range", "global", "cvt", "L2"})
        decoder.take(modifier);
    decoder.emit_copy(decoder.destination(0, address_type), decoder.constant(0, address_type));
}

const Family async_copy_family = {{"cp", decode_async}, {"createpolicy", decode_create_policy}};

}  // namespace

}  // namespace warpbook::simulator::machine
