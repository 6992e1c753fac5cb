// What threads do together: shuffles, votes and barriers. Each becomes copies into the exchange rows, the op
// at which the threads meet, and copies out again, so that threads which arrive by different paths can meet.
#include <algorithm>

#include "simulator/machine/decoding/decoder.hpp"
#include "simulator/machine/execution/block.hpp"
#include "simulator/machine/instructions/lanewise.hpp"

namespace warpbook::simulator::machine {
namespace {

using std::uint32_t;

enum class Shuffle : std::uint8_t { up, down, butterfly, by_index };
enum class Vote : std::uint8_t { all, any, uniform, ballot };
enum class Match : std::uint8_t { all, any };
enum class Reduction : std::uint8_t { sum, least, greatest, bit_and, bit_or, bit_xor };

void announce_exchange(Warp& warp) {
    if (warp.launch.options.details) warp.launch.announce(&Observer::exchanged);
}

// The lane to read from, or -1 if that lies outside the lane's segment.
int shuffle_source(Shuffle kind, int lane, uint32_t distance, uint32_t bounds) {
    const auto step = static_cast<int>(distance % warp_size);
    const auto segment = static_cast<int>(bounds >> 8) % warp_size;
    const int first = lane & segment;
    const int limit = first | (static_cast<int>(bounds % warp_size) & ~segment);
    const int source = kind == Shuffle::up          ? lane - step
                       : kind == Shuffle::down      ? lane + step
                       : kind == Shuffle::butterfly ? lane ^ step
                                                    : first | (step & ~segment);
    return (kind == Shuffle::up ? source >= limit : source <= limit) ? source : -1;
}

template <Shuffle kind>
void find_sources(const Registers& registers, PerLane<int>& sources, Row& in_range) {
    const Row& distances = registers[exchange::shuffle_distance];
    const Row& bounds = registers[exchange::shuffle_bounds];
    for (int lane = 0; lane < warp_size; ++lane) {
        const int source = shuffle_source(kind, lane, distances[lane], bounds[lane]);
        sources[lane] = source < 0 ? lane : source;
        in_range[lane] = source < 0 ? 0 : 1;
    }
}

void run_shuffle(Warp& warp, const Op& op, Mask lanes, Shuffle kind) {
    using enum Shuffle;
    static constexpr std::array finders{find_sources<up>, find_sources<down>, find_sources<butterfly>,
                                        find_sources<by_index>};
    Registers& registers = warp.registers;
    warp.require_defined({exchange::shuffle_distance, 1}, Use::address, op, lanes);
    PerLane<int> sources;
    Row in_range;
    finders[static_cast<int>(kind)](registers, sources, in_range);
    const Mask usable = lanes & ~registers.undefined(exchange::value);
    const Row& members = registers[exchange::members];
    const Mask unusual =
        lanes & lanes_where([&](int lane) { return ((usable & members[lane]) >> sources[lane] & 1) == 0; });
    const Row& values = registers[exchange::value];
    set_lanes(registers, exchange::result, lanes, [&](int lane) { return values[sources[lane]]; });
    registers.set(exchange::flag, in_range, lanes);
    registers.define(exchange::result, 2, lanes);
    for (const int lane : Lanes(unusual)) {
        const Mask named = registers[exchange::members][lane];
        Datum datum = registers.read(exchange::value, sources[lane], 4);
        if (!has_lane(lanes & named, sources[lane])) {
            const Mark mark = warp.origin_at(op, lane, [&] {
                return Origin{.source = Origin::Source::absent_lane,
                              .lane = sources[lane],
                              .lane_was_named = has_lane(named, sources[lane])};
            });
            datum = {0, repeated(as_computed(mark))};
        }
        registers.write(exchange::result, lane, 4, datum);
    }
    announce_exchange(warp);
}

struct GroupResult {
    uint32_t value = 0;
    bool flag = false;
};

// Gives each lane `result_of(lane, its group)`, which is undefined if any value in the group is.
template <class ResultOf>
void combine(Warp& warp, const Op& op, Mask lanes, ResultOf result_of) {
    Registers& registers = warp.registers;
    const int bytes = op.in[0].bytes;
    const Mask undefined = registers.undefined(exchange::value, rows_for(bytes));
    for (const int lane : Lanes(lanes)) {
        const Mask group = lanes & registers[exchange::members][lane];
        const GroupResult result = result_of(lane, group);
        Mark mark = defined;
        for (const int other : Lanes(group & undefined))
            mark = std::max(mark, registers.read(exchange::value, other, bytes).worst_mark());
        registers.write(exchange::result, lane, 4, {result.value, repeated(as_computed(mark))});
        registers.write(exchange::flag, lane, 4, {result.flag, repeated(as_computed(mark))});
    }
    announce_exchange(warp);
}

void run_vote(Warp& warp, const Op& op, Mask lanes, Vote kind) {
    const Row& values = warp.registers[exchange::value];
    const Mask votes = lanes_where([&](int lane) { return values[lane] != 0; });
    combine(warp, op, lanes, [&](int, Mask group) -> GroupResult {
        const Mask set = votes & group;
        const Mask answers[] = {set == group, set != 0, set == group || set == 0, set};
        return {answers[static_cast<int>(kind)]};
    });
}

void run_match(Warp& warp, const Op& op, Mask lanes, Match kind) {
    const Row* values = &warp.registers[exchange::value];
    combine(warp, op, lanes, [&](int lane, Mask group) -> GroupResult {
        Mask same = group;
        for (int row = 0; row < op.in[0].bytes / 4; ++row) {
            same &= lanes_where([&](int other) { return values[row][other] == values[row][lane]; });
        }
        if (kind == Match::any) return {same};
        return {same == group ? group : 0, same == group};
    });
}

uint32_t reduced(Reduction kind, bool is_signed, uint32_t a, uint32_t b) {
    const uint32_t sign = is_signed ? 1U << 31 : 0;
    switch (kind) {
        using enum Reduction;
        case sum: return a + b;
        case least: return std::min(a ^ sign, b ^ sign) ^ sign;
        case greatest: return std::max(a ^ sign, b ^ sign) ^ sign;
        case bit_and: return a & b;
        case bit_or: return a | b;
        default: return a ^ b;
    }
}

void run_reduce(Warp& warp, const Op& op, Mask lanes, Reduction kind) {
    const Row& values = warp.registers[exchange::value];
    Mask known_group = 0;
    uint32_t total = 0;
    combine(warp, op, lanes, [&](int, Mask group) -> GroupResult {
        if (group == known_group || group == 0) return {total};
        known_group = group;
        total = values[first_lane(group)];
        for (const int lane : Lanes(group & (group - 1)))
            total = reduced(kind, op.in[0].is_signed, total, values[lane]);
        return {total};
    });
}

void run_synchronize(Warp& warp, const Op&, Mask lanes) {
    const Row& members = warp.registers[exchange::members];
    while (lanes != 0) {
        const Mask group = lanes & (members[first_lane(lanes)] | lane_bit(first_lane(lanes)));
        warp.launch.announce(&Observer::warp_synchronized, warp, group);
        lanes &= ~group;
    }
}

void run_elect(Warp& warp, const Op&, Mask lanes) {
    const Row& members = warp.registers[exchange::members];
    for (const int lane : Lanes(lanes)) {
        const int leader = first_lane((members[lane] & lanes) | lane_bit(lane));
        warp.registers.write(exchange::result, lane, 4, {static_cast<std::uint64_t>(leader)});
        warp.registers.write(exchange::flag, lane, 4, {lane == leader ? 1U : 0U});
    }
}

void run_active_mask(Warp& warp, const Op& op, Mask lanes) {
    warp.registers.set(op.out[0].row, broadcast(lanes), lanes);
}

void copy_to_exchange(Decoder& decoder, RowId to, std::size_t operand, ptx::Type type) {
    const Operand from = decoder.source(operand, type);
    decoder.emit_copy({to, from.bytes}, from);
}

void copy_results(Decoder& decoder, ptx::Type type) {
    const auto results = Decoder::elements(decoder.operand(0));
    decoder.emit_copy(decoder.destination(results[0], type), {exchange::result, 4});
    if (results.size() > 1)
        decoder.emit_copy(decoder.destination(results[1], predicate_type), {exchange::flag, 1});
}

// The last operand is the mask of members.
Op& emit_warp_sync(Decoder& decoder, BoundHandler run) {
    unsupported_if(!decoder.take("sync"));
    copy_to_exchange(decoder, exchange::members, decoder.operand_count() - 1, word_type);
    return decoder.emit(Flow::collective, run);
}

// The op's input is the value that each lane contributes.
template <auto run, class Kind>
void emit_collective(Decoder& decoder, std::optional<Kind> kind, ptx::Type input, ptx::Type result) {
    unsupported_if(!kind);
    copy_to_exchange(decoder, exchange::value, 1, input);
    const Operand value{exchange::value, static_cast<std::uint8_t>(input.bytes()), input.is_signed()};
    emit_warp_sync(decoder, with_data<run>(*kind)).in = {value};
    copy_results(decoder, result);
}

void decode_shuffle(Decoder& decoder) {
    copy_to_exchange(decoder, exchange::shuffle_distance, 2, word_type);
    copy_to_exchange(decoder, exchange::shuffle_bounds, 3, word_type);
    emit_collective<run_shuffle>(decoder, decoder.take_enum<Shuffle>({"up", "down", "bfly", "idx"}),
                                 word_type, word_type);
}

void decode_vote(Decoder& decoder) {
    const auto kind = decoder.take_enum<Vote>({"all", "any", "uni", "ballot"});
    emit_collective<run_vote>(decoder, kind, predicate_type, decoder.type());
}

void decode_match(Decoder& decoder) {
    emit_collective<run_match>(decoder, decoder.take_enum<Match>({"all", "any"}), decoder.type(), word_type);
}

void decode_reduce(Decoder& decoder) {
    const auto kind = decoder.take_enum<Reduction>({"add", "min", "max", "and", "or", "xor"});
    unsupported_if(decoder.type().is_floating());
    emit_collective<run_reduce>(decoder, kind, decoder.type(), word_type);
}

void decode_elect(Decoder& decoder) {
    emit_warp_sync(decoder, run_elect);
    copy_results(decoder, word_type);
}

void decode_active_mask(Decoder& decoder) {
    decoder.emit(run_active_mask, Propagation::compute, {decoder.destination(0, word_type)});
}

// bar and barrier.
void decode_barrier(Decoder& decoder) {
    if (decoder.take("warp")) {
        emit_warp_sync(decoder, run_synchronize);
        return;
    }
    decoder.take("cta");
    const bool reduces = decoder.take("red");
    const auto kind = decoder.take_enum<BarrierKind>({"sync", "arrive", "popc", "and", "or"});
    unsupported_if(!kind);
    const std::size_t number = reduces ? 1 : 0;
    const bool has_count = decoder.operand_count() == (reduces ? 4 : 2);
    const Operands in{decoder.source(number, word_type),
                      has_count ? decoder.source(number + 1, word_type) : decoder.constant(0, word_type)};
    if (reduces) copy_to_exchange(decoder, exchange::value, decoder.operand_count() - 1, predicate_type);
    const bool aligned = decoder.take("aligned") || decoder.name() == "bar";
    Op& op = decoder.emit(Flow::barrier);
    op.in = in;
    op.barrier = *kind;
    op.whole_block = aligned && !has_count;
    if (reduces) copy_results(decoder, decoder.type());
}

const Family collective_family = {
    {"shfl", decode_shuffle}, {"vote", decode_vote},       {"match", decode_match},
    {"redux", decode_reduce}, {"elect", decode_elect},     {"activemask", decode_active_mask},
    {"bar", decode_barrier},  {"barrier", decode_barrier},
};

}  // namespace

}  // namespace warpbook::simulator::machine
