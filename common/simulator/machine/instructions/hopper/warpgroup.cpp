// wgmma and setmaxnreg. Each of a warpgroup's warps does its own 16 rows of a product at once. The results
// count as undefined until their batch has been waited for.
#include <cmath>

#include "simulator/machine/execution/cluster.hpp"
#include "simulator/machine/instructions/arithmetic/number_formats.hpp"
#include "simulator/machine/instructions/hopper/factors.hpp"
#include "simulator/machine/instructions/hopper/waits.hpp"
#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/instructions/tensor/tensor_cores.hpp"

namespace warpbook::simulator::machine {
namespace {

constexpr int rows_of_a_warp = HopperState::Product::rows;
constexpr int piece_columns = 8;
// So many batches of one instruction can be told apart while they are under way.
constexpr int batches_told_apart = 4;

struct WarpgroupModes {
    int columns = 0;
    bool a_is_in_registers = false;
    bool negates = false;
    FactorLayout a{};
    FactorLayout b{};
};

// The op's inputs are the descriptors of A and B, and whether to add.
void run_warpgroup_product(Warp& warp, const Op& op, Mask lanes, WarpgroupModes modes) {
    warp.launch.require_serial();
    warp.launch.announce(&Observer::warp_synchronized, warp, all_lanes);
    for (const Operand& input : op.in) warp.require_defined(input, Use::address, op, lanes);
    const auto descriptor = [&](int input) {
        return lane_value<std::uint64_t>(&warp.registers[op.in[input].row], 0);
    };
    const int first_row = static_cast<int>(warp.number() % warpgroup_warps) * rows_of_a_warp;
    const Factor a = modes.a_is_in_registers ? factor_in_registers(warp, op, modes.a.is_bfloat)
                                             : factor_in_shared_memory(warp, op, descriptor(0), first_row,
                                                                       rows_of_a_warp, modes.a);
    const Factor b = factor_in_shared_memory(warp, op, descriptor(1), 0, modes.columns, modes.b);

    HopperState& state = warp.hopper;
    HopperState::Product& product = state.product;
    product.columns = modes.columns;
    product.adds = warp.registers[op.in[2].row][0] != 0;
    product.sums.assign(static_cast<std::size_t>(rows_of_a_warp) * modes.columns, 0);
    for (int row = 0; row < rows_of_a_warp; ++row) {
        double* const sums = &product.sums[static_cast<std::size_t>(row) * modes.columns];
        for (int k = 0; k < Factor::depth; ++k) {
            const double left = a.numbers[k * rows_of_a_warp + row] * (modes.negates ? -1 : 1);
            const double* const right = &b.numbers[static_cast<std::size_t>(k) * modes.columns];
            for (int column = 0; column < modes.columns; ++column) sums[column] += left * right[column];
        }
    }
    product.marks = a.marks;
    product.marks.insert(product.marks.end(), b.marks.begin(), b.marks.end());
    if (std::ranges::all_of(product.marks, [](Mark mark) { return mark == defined; })) product.marks.clear();

    const auto under_way = [] { return Origin{.source = Origin::Source::product_under_way}; };
    product.under_way =
        warp.origin_at(op, 0, under_way, 1 + static_cast<int>(state.batches_committed % batches_told_apart));
    if (product.under_way != defined) state.unawaited.push_back({state.batches_committed, product.under_way});
    warp.launch.tensor_multiply_adds += product.sums.size() * Factor::depth;
    warp.launch.warpgroup_multiply_adds += product.sums.size() * Factor::depth;
    warp.add_instructions(modes.columns);  // Towards the budget, since it is slow to simulate.
}

// The sums of an earlier product may be added to while it is under way. Gives the marks of all other
// undefined accumulators.
PerLane<Mark> marks_of_accumulators(Warp& warp, const Op& op, RowId row) {
    PerLane<Mark> marks;
    marks.fill(defined);
    const Origins& origins = warp.launch.device.origins;
    for (Mask rest = warp.hopper.product.adds ? warp.registers.undefined(row) : 0; rest != 0;
         rest &= rest - 1) {
        const int lane = first_lane(rest);
        const Mark mark = warp.registers.read(row, lane, 4).worst_mark();
        if (was_never_set(origins, mark)) {
            marks[lane] = as_computed(
                warp.origin_at(op, lane, [] { return Origin{.source = Origin::Source::accumulator}; }));
        } else if (is_computed(mark) || origins[mark].source != Origin::Source::product_under_way) {
            marks[lane] = as_computed(mark);
        } else {
            rest &= warp.registers.marked_otherwise(row, mark) | lane_bit(lane);
        }
    }
    return marks;
}

// Eight columns of the product, laid out as mma.sync's. The op's inputs and outputs are their accumulators:
// four floats, or two pairs of halves.
void run_accumulate(Warp& warp, const Op& op, Mask, int piece) {
    constexpr ptx::Type half{ptx::Type::Class::real, 16};
    const HopperState::Product& product = warp.hopper.product;
    const int per_word = 4 / op.out.size();
    for (int word = 0; word < op.out.size(); ++word) {
        const RowId row = op.out[word].row;
        const auto row_of = [&](int lane) { return lane / 4 + word * per_word / 2 * 8; };
        const auto column_of = [&](int lane) {
            return piece * piece_columns + lane % 4 * 2 + word * per_word % 2;
        };
        const auto sum_of = [&](int lane, int part) {
            return product.sums[row_of(lane) * product.columns + column_of(lane) + part];
        };
        PerLane<Mark> marks = marks_of_accumulators(warp, op, row);
        const Row before = product.adds ? warp.registers[row] : Row{};
        if (per_word == 1) {
            set_lanes(warp.registers, row, all_lanes, [&](int lane) {
                return truncated_bits(sum_of(lane, 0) + std::bit_cast<float>(before[lane]));
            });
        } else {
            set_lanes(warp.registers, row, all_lanes, [&](int lane) {
                const auto bits = [&](int part) {
                    return bits_from_real(
                        sum_of(lane, part) + real_from_bits(before[lane] >> 16 * part & 0xFFFF, half, false),
                        half, {});
                };
                return static_cast<std::uint32_t>(bits(0) | bits(1) << 16);
            });
        }
        warp.registers.mark(row, product.under_way);
        for (int lane = 0; lane < warp_size && !product.marks.empty(); ++lane) {
            const Mark* const columns = &product.marks[rows_of_a_warp + column_of(lane)];
            marks[lane] =
                std::max({marks[lane], product.marks[row_of(lane)], columns[0], columns[per_word - 1]});
        }
        for (const int lane : Lanes(lanes_where([&](int lane) { return marks[lane] != defined; })))
            warp.registers.write(row, lane, 4, {warp.registers[row][lane], repeated(marks[lane])});
    }
}

int take_columns(Decoder& decoder) {
    for (int columns = piece_columns; columns <= 256; columns += piece_columns) {
        if (decoder.take("m64n" + std::to_string(columns) + "k16")) return columns;
    }
    throw Unsupported{};
}

// d, a, b, whether to add, the signs of a and b, and whether each that is in shared memory is transposed.
void decode_warpgroup_product(Decoder& decoder) {
    const bool is_bfloat = decoder.type(1).of == ptx::Type::Class::bfloat;
    const bool a_is_in_registers = decoder.operand(1).kind == ptx::Operand::Kind::list;
    const auto flag = [&](std::size_t position) { return decoder.operand(position).value; };
    const WarpgroupModes modes{take_columns(decoder),
                               a_is_in_registers,
                               flag(4) * flag(5) < 0,
                               {is_bfloat, !a_is_in_registers && flag(6) != 0},
                               {is_bfloat, flag(a_is_in_registers ? 6 : 7) != 0}};
    const auto accumulators = Decoder::elements(decoder.operand(0));
    const int per_piece = decoder.type(0).bytes();
    unsupported_if(std::cmp_not_equal(accumulators.size(), modes.columns / piece_columns * per_piece));
    if (a_is_in_registers) {
        unsupported_if(rows_of(decoder, 1, word_type) != 4);
        copy_fragment_to_exchange(decoder, 1, word_type, exchange::a);
    }
    const Operands in{a_is_in_registers ? decoder.constant(0, address_type) : decoder.source(1, address_type),
                      decoder.source(2, address_type), decoder.source(3, predicate_type)};
    emit_whole_warp(decoder, with_data<run_warpgroup_product>(modes)).in = in;
    for (int piece = 0; piece < modes.columns / piece_columns; ++piece) {
        Operands words;
        for (int word = 0; word < per_piece; ++word)
            words.push_back(decoder.destination(accumulators[piece * per_piece + word], word_type));
        decoder.emit(with_data<run_accumulate>(piece), Propagation::by_handler, words, words);
    }
}

void run_commit_batch(Warp& warp, const Op&, Mask lanes) {
    ++warp.hopper.batches_committed;
    warp.block.cluster().note_change();
    warp.launch.announce(&Observer::group_committed, warp, lanes, Engine::tensor_cores);
}

// A batch is the whole warpgroup's, so it ends only when all four warps have done their part.
void run_wait_for_batches(Warp& warp, const Op& op, Mask lanes, std::uint32_t batches_left) {
    HopperState& state = warp.hopper;
    const std::uint32_t needed = state.batches_committed - std::min(state.batches_committed, batches_left);
    const auto warps =
        warp.block.warps().subspan(std::size_t{warp.number()} / warpgroup_warps * warpgroup_warps);
    const bool is_over = warps.size() >= warpgroup_warps &&
                         std::ranges::all_of(warps.first(warpgroup_warps), [&](const Warp& one) {
                             return one.hopper.batches_committed >= needed;
                         });
    conclude_poll(warp, op, lanes, is_over ? 0 : lanes, Poll::For::warpgroup);
    if (!is_over) return;
    Mark last = defined;
    std::erase_if(state.unawaited, [&](const HopperState::Unawaited& product) {
        if (product.batch < needed && std::exchange(last, product.mark) != product.mark)
            warp.registers.define_marked(product.mark);
        return product.batch < needed;
    });
    warp.launch.announce(&Observer::groups_awaited, warp, lanes, Engine::tensor_cores,
                         GroupWait{batches_left});
}

void decode_warpgroup(Decoder& decoder) {
    decoder.take("sync");
    decoder.take("aligned");
    if (decoder.take("mma_async")) {
        decode_warpgroup_product(decoder);
    } else if (decoder.take("commit_group")) {
        emit_whole_warp(decoder, run_commit_batch);
    } else if (decoder.take("wait_group")) {
        emit_wait(decoder, with_data<run_wait_for_batches>(decoder.operand(0).value));
    } else {
        unsupported_if(!decoder.take("fence"));
    }
}

// A block is taken to start with as many registers as it can have. A warp that exits keeps its own.
void run_set_registers(Warp& warp, const Op& op, Mask lanes, int wanted) {
    constexpr int unit = 8;
    constexpr int most = 256;
    const auto warps = static_cast<int>(warp.block.warps().size());
    const int at_start =
        std::min(limits::registers_per_multiprocessor / (warps * warp_size) / unit * unit, most);
    const auto held_by = [&](const Warp& one) {
        return one.hopper.registers != 0 ? one.hopper.registers : at_start;
    };
    int spare = warps * at_start;
    for (const Warp& one : warp.block.warps()) spare -= held_by(one);
    const bool is_granted = wanted - held_by(warp) <= spare;
    if (is_granted) {
        warp.hopper.registers = wanted;
        warp.block.cluster().note_change();
    }
    conclude_poll(warp, op, lanes, is_granted ? 0 : lanes, Poll::For::registers);
}

void decode_set_registers(Decoder& decoder) {
    decoder.take_one_of({"inc", "dec"});
    decoder.take("sync");
    decoder.take("aligned");
    emit_wait(decoder, with_data<run_set_registers>(static_cast<int>(decoder.operand(0).value)));
}

const Family warpgroup_family = {{"wgmma", decode_warpgroup}, {"setmaxnreg", decode_set_registers}};

}  // namespace
}  // namespace warpbook::simulator::machine
