// Moves, special registers, and addresses between spaces.
#include "simulator/machine/execution/block.hpp"
#include "simulator/machine/instructions/families.hpp"
#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/memory/addresses.hpp"

namespace warpbook::simulator::machine {
namespace {

using std::uint32_t, std::uint64_t;

// Parts of less than a word: the inputs side by side make the output, or the other way round.
void run_pack(Warp& warp, const Op& op, Mask lanes) {
    for (const int lane : Lanes(lanes)) {
        for (int i = 0; i < op.in.size(); ++i) {
            const int bytes = op.in[i].bytes;
            warp.registers.write(op.out[0].row, lane, bytes, warp.registers.read(op.in[i].row, lane, bytes),
                                 i * bytes);
        }
    }
}

void run_unpack(Warp& warp, const Op& op, Mask lanes) {
    for (const int lane : Lanes(lanes)) {
        for (int i = 0; i < op.out.size(); ++i) {
            const int bytes = op.out[i].bytes;
            warp.registers.write(op.out[i].row, lane, 4,
                                 warp.registers.read(op.in[0].row, lane, bytes, i * bytes));
        }
    }
}

bool decode_move(Decoder& decoder) {
    const ptx::Type type = decoder.type();
    const auto targets = Decoder::elements(decoder.operand(0));
    const auto sources = Decoder::elements(decoder.operand(1));
    const std::size_t parts = std::max(targets.size(), sources.size());
    if (parts == 1) {
        const Operand from = decoder.source(1, type);
        decoder.emit_copy(decoder.destination(0, type), from);
        return true;
    }
    if ((parts != 2 && parts != 4) || targets.size() * sources.size() != parts || type.bits < 8 * parts)
        return false;
    const ptx::Type part_type{type.of, static_cast<std::uint8_t>(type.bits / parts)};
    const bool packs = sources.size() > 1;
    const Operand whole = packs ? decoder.destination(0, type) : decoder.source(1, type);
    Operands pieces;
    for (std::size_t i = 0; i < parts; ++i) {
        pieces.push_back(packs ? decoder.source(sources[i], part_type)
                               : decoder.destination(targets[i], part_type));
    }
    if (part_type.bits == 32) {
        for (int row = 0; row < 2; ++row) {
            decoder.emit_copy(packs ? whole.word(row) : pieces[row], packs ? pieces[row] : whole.word(row));
        }
    } else if (packs) {
        decoder.emit(run_pack, Propagation::by_handler, {whole}, pieces);
    } else {
        decoder.emit(run_unpack, Propagation::by_handler, pieces, {whole});
    }
    return true;
}

// Only shared memory has addresses of its own; every other address already says where it points.
bool decode_convert_address(Decoder& decoder) {
    const bool to_generic = !decoder.take("to");
    const bool shared = decoder.take_one_of({"shared", "shared::cta"}).has_value();
    decoder.take_one_of({"global", "local", "const", "param", "param::entry"});
    if (decoder.type().bits != 64) return false;
    const Operand from = decoder.source(1, address_type);
    const Operand to = decoder.destination(0, address_type);
    decoder.emit_copy(to.word(0), from.word(0));
    const uint64_t window = to_generic ? addresses::shared_window >> 32 : 0;
    decoder.emit_copy(to.word(1), shared ? decoder.constant(window, word_type) : from.word(1));
    return true;
}

void run_is_in_space(Warp& warp, const Op& op, Mask lanes, Space wanted) {
    const Row* rows = &warp.registers[op.in[0].row];
    set_lanes(warp.registers, op.out[0].row, lanes, [&](int lane) {
        const auto address = lane_value<uint64_t>(rows, lane);
        const Region* region = warp.launch.device.memory.near(address);
        const Space space = addresses::is_shared(address)  ? Space::shared
                            : addresses::is_local(address) ? Space::local
                            : region                       ? region->space()
                                                           : Space::global;
        return space == wanted;
    });
}

bool decode_is_in_space(Decoder& decoder) {
    const Space space =
        decoder.take_enum<Space>({"global", "shared", "local", "const"}).value_or(Space::global);
    const Operand address = decoder.source(1, address_type);
    const Operand answer = decoder.destination(0, predicate_type);
    decoder.emit(with_data<run_is_in_space>(space), Propagation::compute, {answer}, {address});
    return true;
}

template <class ValueOf>
void set_special(Warp& warp, const Op& op, Mask lanes, ValueOf value_of) {
    set_lanes(warp.registers, op.out[0].row, lanes, [&](int lane) -> uint64_t { return value_of(lane); });
}

void run_thread_index(Warp& warp, const Op& op, Mask lanes, int axis) {
    const Extent& block = warp.launch.configuration.block;
    Extent index = coordinates(warp.number() * warp_size, block);
    Row row;
    for (uint32_t& value : row) {
        value = index[axis];
        if (++index[0] < block[0]) continue;
        index[0] = 0;
        if (++index[1] < block[1]) continue;
        index[1] = 0;
        ++index[2];
    }
    set_special(warp, op, lanes, [&](int lane) { return row[lane]; });
}

// A special register that has one value for the whole warp.
struct Uniform {
    uint64_t (*read)(const Warp&, int axis) = nullptr;
    int axis = 0;
};

void run_uniform(Warp& warp, const Op& op, Mask lanes, Uniform uniform) {
    set_special(warp, op, lanes, [value = uniform.read(warp, uniform.axis)](int) { return value; });
}

uint64_t block_size(const Warp& warp, int axis) {
    return warp.launch.configuration.block[axis];
}
uint64_t grid_size(const Warp& warp, int axis) {
    return warp.launch.configuration.grid[axis];
}
uint64_t block_index(const Warp& warp, int axis) {
    return coordinates(warp.block.number(), warp.launch.configuration.grid)[axis];
}
uint64_t warp_index(const Warp& warp, int) {
    return warp.number();
}
uint64_t multiprocessor(const Warp& warp, int) {
    return warp.block.number() % warp.launch.device.model().multiprocessors;
}
uint64_t dynamic_shared_bytes(const Warp& warp, int) {
    return warp.launch.configuration.dynamic_shared_bytes;
}
uint64_t total_shared_bytes(const Warp& warp, int) {
    return warp.launch.configuration.dynamic_shared_bytes + warp.launch.program.static_shared_bytes();
}
template <int word>
uint64_t grid_barrier(const Warp& warp, int) {
    return warp.launch.grid_barrier_address() >> (32 * word) & low_bytes(4);
}

// Each read advances the clock a long way, so that a loop which waits on it ends soon.
void run_clock(Warp& warp, const Op& op, Mask lanes) {
    constexpr uint64_t ticks_per_read = 4096;
    set_special(warp, op, lanes, [now = warp.launch.device.clock += ticks_per_read](int) { return now; });
}

// Which lanes belong in a %lanemask.
struct LaneMask {
    bool below = false;
    bool own = false;
    bool above = false;
};

void run_lane_mask(Warp& warp, const Op& op, Mask lanes, LaneMask mask) {
    set_special(warp, op, lanes, [mask](int lane) {
        const Mask below = lane_bit(lane) - 1;
        return (mask.below ? below : 0) | (mask.own ? lane_bit(lane) : 0) | (mask.above ? ~below << 1 : 0);
    });
}

void run_lane_index(Warp& warp, const Op& op, Mask lanes) {
    set_special(warp, op, lanes, [](int lane) { return lane; });
}

BoundHandler special_handler(std::string_view full_name) {
    const bool has_axis = full_name.ends_with(".x") || full_name.ends_with(".y") || full_name.ends_with(".z");
    const std::string_view name = full_name.substr(0, full_name.size() - (has_axis ? 2 : 0));
    const int axis = has_axis ? full_name.back() - 'x' : 0;
    const auto uniform = [axis](auto read) { return with_data<run_uniform>({read, axis}); };
    const std::pair<std::string_view, BoundHandler> specials[] = {
        {"%tid", with_data<run_thread_index>(axis)},
        {"%ntid", uniform(block_size)},
        {"%ctaid", uniform(block_index)},
        {"%nctaid", uniform(grid_size)},
        {"%laneid", run_lane_index},
        {"%warpid", uniform(warp_index)},
        {"%smid", uniform(multiprocessor)},
        {"%lanemask_lt", with_data<run_lane_mask>({.below = true})},
        {"%lanemask_eq", with_data<run_lane_mask>({.own = true})},
        {"%lanemask_le", with_data<run_lane_mask>({.below = true, .own = true})},
        {"%lanemask_gt", with_data<run_lane_mask>({.above = true})},
        {"%lanemask_ge", with_data<run_lane_mask>({.own = true, .above = true})},
        {"%clock", run_clock},
        {"%clock64", run_clock},
        {"%globaltimer", run_clock},
        {"%dynamic_smem_size", uniform(dynamic_shared_bytes)},
        {"%total_smem_size", uniform(total_shared_bytes)},
        {"%envreg1", uniform(grid_barrier<1>)},
        {"%envreg2", uniform(grid_barrier<0>)},
    };
    for (const auto& [known, run] : specials) {
        if (known == name) return run;
    }
    throw Decoder::Unsupported{"the special register " + std::string(full_name)};
}

void run_frame_address(Warp& warp, const Op& op, Mask lanes, FrameAddress local) {
    const uint64_t address = addresses::of_local(warp.frame().depth, local.variable, local.offset);
    set_special(warp, op, lanes, [address](int) { return address; });
}

constexpr Form move_table[] = {
    {"mov", decode_move},
    {"cvta", decode_convert_address},
    {"isspacep", decode_is_in_space},
};

}  // namespace

constinit const Forms move_forms = move_table;

void run_copy(Warp& warp, const Op& op, Mask lanes) {
    warp.registers.copy(op.out[0].row, op.in[0].row, op.out[0].rows(), lanes);
}

RowId emit_special(Decoder& decoder, std::string_view name) {
    const Model& model = models[decoder.program().loader().device()];
    if (name == "%nsmid") return decoder.constant(model.multiprocessors, address_type).row;
    if (name == "%nwarpid")
        return decoder.constant(model.threads_per_multiprocessor / warp_size, address_type).row;
    if (name == "%reserved_smem_offset_1") {
        if (const auto address = decoder.program().reserved_shared_address())
            return decoder.constant(*address, address_type).row;
    }
    const Operand value = decoder.temporary(address_type);
    decoder.emit(special_handler(name), Propagation::compute, {value});
    return value.row;
}

void emit_frame_address(Decoder& decoder, Operand to, FrameAddress address) {
    decoder.emit(with_data<run_frame_address>(address), Propagation::compute, {to});
}

}  // namespace warpbook::simulator::machine
