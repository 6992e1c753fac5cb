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

void decode_move(Decoder& decoder) {
    const ptx::Type type = decoder.type();
    const auto targets = Decoder::elements(decoder.operand(0));
    const auto sources = Decoder::elements(decoder.operand(1));
    const std::size_t parts = std::max(targets.size(), sources.size());
    if (parts == 1) {
        const Operand from = decoder.source(1, type);
        decoder.emit_copy(decoder.destination(0, type), from);
        return;
    }
    unsupported_if((parts != 2 && parts != 4) || targets.size() * sources.size() != parts ||
                   type.bits < 8 * parts);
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
}

// Only shared memory has addresses of its own; every other address already says where it points.
void decode_convert_address(Decoder& decoder) {
    const bool to_generic = !decoder.take("to");
    const bool shared = decoder.take_one_of({"shared", "shared::cta", "shared::cluster"}).has_value();
    decoder.take_one_of({"global", "local", "const", "param", "param::entry"});
    unsupported_if(decoder.type().bits != 64);
    const Operand from = decoder.source(1, address_type);
    const Operand to = decoder.destination(0, address_type);
    decoder.emit_copy(to.word(0), from.word(0));
    const uint64_t window = to_generic ? addresses::shared_window >> 32 : 0;
    decoder.emit_copy(to.word(1), shared ? decoder.constant(window, word_type) : from.word(1));
}

struct WantedSpace {
    Space space = Space::global;
    bool of_whole_cluster = false;
};

void run_is_in_space(Warp& warp, const Op& op, Mask lanes, WantedSpace wanted) {
    const Row* rows = &warp.registers[op.in[0].row];
    set_lanes(warp.registers, op.out[0].row, lanes, [&](int lane) {
        const auto address = lane_value<uint64_t>(rows, lane);
        const Region* region = warp.launch.device.memory.near(address);
        const Space space = addresses::is_shared(address)  ? Space::shared
                            : addresses::is_local(address) ? Space::local
                            : region                       ? region->space()
                                                           : Space::global;
        const bool is_remote = space == Space::shared && warp.block.rank_at(address) != warp.block.rank();
        return space == wanted.space && (wanted.of_whole_cluster || !is_remote);
    });
}

void decode_is_in_space(Decoder& decoder) {
    const bool of_whole_cluster = decoder.take("shared::cluster");
    const Space space =
        of_whole_cluster || decoder.take("shared::cta")
            ? Space::shared
            : decoder.take_enum<Space>({"global", "shared", "local", "const"}).value_or(Space::global);
    const Operand address = decoder.source(1, address_type);
    const Operand answer = decoder.destination(0, predicate_type);
    decoder.emit(with_data<run_is_in_space>({space, of_whole_cluster}), Propagation::compute, {answer},
                 {address});
}

template <class ValueOf>
void set_special(Warp& warp, const Op& op, Mask lanes, ValueOf value_of) {
    for (int word = 0; word < op.out[0].rows(); ++word) {
        set_lanes(warp.registers, op.out[0].row + word, lanes, [&](int lane) {
            return static_cast<uint32_t>(static_cast<uint64_t>(value_of(lane)) >> (32 * word));
        });
    }
}

void run_thread_index(Warp& warp, const Op& op, Mask lanes, int axis) {
    const Row& row = warp.thread_indices(axis);
    set_special(warp, op, lanes, [&](int lane) { return row[lane]; });
}

// The special registers that have one value for the whole warp.
enum class Uniform {
    ntid,
    nctaid,
    ctaid,
    warpid,
    smid,
    dynamic_smem,
    total_smem,
    clusterid,
    nclusterid,
    cluster_ctaid,
    cluster_nctaid,
    cluster_ctarank,
    cluster_nctarank,
    is_explicit_cluster,
    envreg1,
    envreg2
};
struct UniformRead {
    Uniform name{};
    int axis = 0;
};

uint64_t read_uniform(const Warp& warp, UniformRead uniform) {
    using enum Uniform;
    const Launch& launch = warp.launch;
    const Configuration& configuration = launch.configuration;
    switch (uniform.name) {
        case ntid: return configuration.block[uniform.axis];
        case nctaid: return configuration.grid[uniform.axis];
        case ctaid: return warp.block.index()[uniform.axis];
        case warpid: return warp.number();
        case smid: return warp.block.number() % launch.device.model().multiprocessors;
        case dynamic_smem: return configuration.dynamic_shared_bytes;
        case total_smem: return configuration.dynamic_shared_bytes + launch.program.static_shared_bytes();
        case clusterid: return warp.block.index()[uniform.axis] / configuration.cluster[uniform.axis];
        case nclusterid: return configuration.clusters()[uniform.axis];
        case cluster_ctaid: return warp.block.index()[uniform.axis] % configuration.cluster[uniform.axis];
        case cluster_nctaid: return configuration.cluster[uniform.axis];
        case cluster_ctarank: return warp.block.rank();
        case cluster_nctarank: return volume(configuration.cluster);
        case is_explicit_cluster:
            return volume(configuration.cluster) > 1 || launch.program.kernel().cluster ? 1 : 0;
        case envreg1: return launch.grid_barrier_address() >> 32;
        default: return launch.grid_barrier_address() & low_bytes(4);
    }
}

void run_uniform(Warp& warp, const Op& op, Mask lanes, UniformRead uniform) {
    set_special(warp, op, lanes, [value = read_uniform(warp, uniform)](int) { return value; });
}

// Each read advances the clock a long way, so that a loop which waits on it ends soon.
void run_clock(Warp& warp, const Op& op, Mask lanes) {
    constexpr uint64_t ticks_per_read = 4096;
    warp.launch.go_beyond_memory();
    set_special(warp, op, lanes, [now = warp.launch.clock() += ticks_per_read](int) { return now; });
}

// Which lanes belong in a %lanemask.
struct LaneMask {
    bool below = false, own = false, above = false;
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
    using enum Uniform;
    const auto uniform = [axis](Uniform which) { return with_data<run_uniform>({which, axis}); };
    const std::pair<std::string_view, BoundHandler> specials[] = {
        {"%tid", with_data<run_thread_index>(axis)},
        {"%ntid", uniform(ntid)},
        {"%ctaid", uniform(ctaid)},
        {"%nctaid", uniform(nctaid)},
        {"%laneid", run_lane_index},
        {"%warpid", uniform(warpid)},
        {"%smid", uniform(smid)},
        {"%lanemask_lt", with_data<run_lane_mask>({.below = true})},
        {"%lanemask_eq", with_data<run_lane_mask>({.own = true})},
        {"%lanemask_le", with_data<run_lane_mask>({.below = true, .own = true})},
        {"%lanemask_gt", with_data<run_lane_mask>({.above = true})},
        {"%lanemask_ge", with_data<run_lane_mask>({.own = true, .above = true})},
        {"%clock", run_clock},
        {"%clock64", run_clock},
        {"%globaltimer", run_clock},
        {"%dynamic_smem_size", uniform(dynamic_smem)},
        {"%total_smem_size", uniform(total_smem)},
        {"%clusterid", uniform(clusterid)},
        {"%nclusterid", uniform(nclusterid)},
        {"%cluster_ctaid", uniform(cluster_ctaid)},
        {"%cluster_nctaid", uniform(cluster_nctaid)},
        {"%cluster_ctarank", uniform(cluster_ctarank)},
        {"%cluster_nctarank", uniform(cluster_nctarank)},
        {"%is_explicit_cluster", uniform(is_explicit_cluster)},
        {"%envreg1", uniform(envreg1)},
        {"%envreg2", uniform(envreg2)},
    };
    for (const auto& [known, run] : specials) {
        if (known == name) return run;
    }
    throw Unsupported{"the special register " + std::string(full_name)};
}

void run_frame_address(Warp& warp, const Op& op, Mask lanes, FrameAddress local) {
    const uint64_t address = addresses::of_local(warp.frame().depth, local.variable, local.offset);
    set_special(warp, op, lanes, [address](int) { return address; });
}

const Family move_family = {
    {"mov", decode_move},
    {"cvta", decode_convert_address},
    {"isspacep", decode_is_in_space},
};

}  // namespace

void run_copy(Warp& warp, const Op& op, Mask lanes) {
    if (op.out[0].bytes == 8) return warp.registers.copy(op.out[0].row, op.in[0].row, 2, lanes);
    warp.registers.copy(op.out[0].row, op.in[0].row, 1, lanes);
}

RowId emit_special(Decoder& decoder, std::string_view name, ptx::Type type) {
    const Model& model = decoder.program().loader().model();
    if (name == "%nsmid") return decoder.constant(model.multiprocessors, address_type).row;
    if (name == "%nwarpid")
        return decoder.constant(model.threads_per_multiprocessor / warp_size, address_type).row;
    if (name == "%reserved_smem_offset_1") {
        if (const auto address = decoder.program().reserved_shared_address())
            return decoder.constant(*address, address_type).row;
    }
    const Operand value = decoder.temporary(type);
    Op& op = decoder.emit(special_handler(name), Propagation::compute, {value});
    if (op.run.function != run_clock)
        op.purity = name.starts_with("%ctaid") || name.starts_with("%cluster") || name == "%smid"
                        ? Purity::within_block
                        : Purity::within_launch;
    return value.row;
}

void emit_frame_address(Decoder& decoder, Operand to, FrameAddress address) {
    Op& op = decoder.emit(with_data<run_frame_address>(address), Propagation::compute, {to});
    op.role = Role::frame_address;
    op.purity = Purity::within_launch;
}

}  // namespace warpbook::simulator::machine
