// wmma.load, wmma.store, ldmatrix, stmatrix and movmatrix: between a tile in memory and the registers of a
// whole warp. Each waits for all lanes before it touches memory, which orders their earlier accesses but not
// later ones.
#include "simulator/machine/instructions/access/targets.hpp"
#include "simulator/machine/instructions/tensor/tensor_cores.hpp"
#include "simulator/machine/memory/addresses.hpp"

namespace warpbook::simulator::machine {
namespace {

constexpr Operand tile_stride{exchange::tile_stride, 4};
// ldmatrix and movmatrix work on 8 × 8 matrices of 16-bit elements.
constexpr int side_8x8 = 8;
constexpr int element_bytes_8x8 = 2;

struct TileModes {
    std::uint32_t fragment = 0;  // In Function::fragments.
    int register_rows = 0;
    bool column_major = false;
};

// The tile that the lanes agree on, and where it starts.
std::pair<Tile, std::uint64_t> agreed_tile(Warp& warp, const Op& op, const Fragment& fragment,
                                           bool column_major) {
    if (lanes_with_address(warp, op, op.address.base, all_lanes) != all_lanes ||
        lanes_with_address(warp, op, tile_stride, all_lanes) != all_lanes)
        warp.launch.abandon(Outcome::illegal_address);
    const auto starts = addresses_in(warp, op.address);
    if (addresses::is_local(starts[0])) {
        raise_fault(warp, op, 0, Fault::Cause::wrong_space, Direction::load, starts[0],
                    fragment.type.bytes());
        warp.launch.abandon(Outcome::illegal_address);
    }
    const Row& strides = warp.registers[tile_stride.row];
    for (int lane = 1; lane < warp_size; ++lane) {
        if (starts[lane] == starts[0] && strides[lane] == strides[0]) continue;
        warp.launch.announce_suspicion(&Observer::tiles_differ, warp.site(op), warp.thread(lane),
                                       starts[lane] == starts[0]);
        warp.launch.abandon(Outcome::failure);
    }
    return {{fragment.rows, fragment.columns, fragment.type.bytes(), column_major, strides[0]}, starts[0]};
}

// What is wrong with the tile as a whole. Memory that is freed or unknown is left to `Targets`.
void check_tile(Warp& warp, const Op& op, Direction direction, const Tile& tile, std::uint64_t start) {
    const Region* region = region_near(warp, start);
    if (!region || region->freed) return;
    Fault fault{Fault::Cause::outside,
                warp.site(op),
                warp.thread(0),
                direction,
                tile.element_bytes,
                start,
                place_in(*region, start),
                Via::tile,
                tile};
    if (tile.stride_bytes() % tile.piece_bytes() != 0) {
        fault.cause = Fault::Cause::stride;
    } else if (start % tile.alignment() != 0) {
        fault.cause = Fault::Cause::misaligned;
    } else if (region->holds(start, (tile.lines() - 1) * tile.stride_bytes() + tile.line_bytes())) {
        return;
    }
    raise_fault(warp, fault);
    warp.launch.abandon(Outcome::illegal_address);
}

// Calls move(target, lane, offset in the lane's piece, place in the matrix) for each element; it returns
// whether memory changed. As in ldmatrix, eight lanes in a row take the same piece of eight lines.
template <class Move>
void move_tile(Warp& warp, const Op& op, const Fragment& fragment, bool column_major, Direction direction,
               Move move) {
    const auto [tile, start] = agreed_tile(warp, op, fragment, column_major);
    check_tile(warp, op, direction, tile, start);
    warp.launch.announce(&Observer::warp_synchronized, warp, all_lanes);
    const int piece = tile.piece_bytes();
    const int across = tile.line_bytes() / piece;
    const int stacked = std::min(side_8x8, tile.lines());
    const int line_step = tile.column_major ? 1 : tile.columns;
    const int element_step = tile.column_major ? tile.columns : 1;
    for (int first = 0; first < tile.lines() * across; first += warp_size) {
        PerLane<std::uint64_t> addresses{};
        PerLane<int> places{};
        Mask lanes = 0;
        for (int lane = 0; lane < std::min(warp_size, tile.lines() * across - first); ++lane) {
            const int number = first + lane;
            const int line = number / (stacked * across) * stacked + number % stacked;
            const int along = number / stacked % across * piece;
            addresses[lane] = start + line * tile.stride_bytes() + along;
            places[lane] = line * line_step + along / tile.element_bytes * element_step;
            lanes |= lane_bit(lane);
        }
        Targets targets(warp, op, lanes, direction, piece, addresses);
        while (const Target* target = targets.next()) {
            Mask changed = 0;
            for (const int lane : Lanes(target->lanes)) {
                for (int i = 0; i < piece / tile.element_bytes; ++i) {
                    if (move(*target, lane, i * tile.element_bytes, places[lane] + i * element_step))
                        changed |= lane_bit(lane);
                }
            }
            targets.announce(changed);
        }
    }
    warp.add_instructions(fragment.rows * fragment.columns);
}

void run_load_tile(Warp& warp, const Op& op, Mask, TileModes modes) {
    const Fragment& fragment = warp.frame().function->fragments[modes.fragment];
    Matrix matrix(static_cast<std::size_t>(fragment.rows) * fragment.columns);
    move_tile(warp, op, fragment, modes.column_major, Direction::load,
              [&](const Target& target, int lane, int offset, int place) {
                  matrix[place] = read_target(warp, op, target, lane, fragment.type.bytes(), offset);
                  return false;
              });
    scatter(warp, fragment, matrix, modes.register_rows);
}

void run_store_tile(Warp& warp, const Op& op, Mask, TileModes modes) {
    const Fragment& fragment = warp.frame().function->fragments[modes.fragment];
    const Matrix matrix = gather(warp, op, fragment, exchange::c);
    move_tile(warp, op, fragment, modes.column_major, Direction::store,
              [&](const Target& target, int lane, int offset, int place) {
                  const Mark mark = matrix[place].worst_mark();
                  if (is_computed(mark) && !target.region->is_shared())
                      warp.report_undefined(mark, Use::store, op, lane);
                  return write_target(warp, target, lane, fragment.type.bytes(), matrix[place], offset);
              });
}

// Line i of `lines` is row i mod 8 of matrix i / 8. Each lane gets two neighbours from each matrix.
using Rows8x8 = PerLane<std::array<Datum, side_8x8>>;

void write_8x8_results(Warp& warp, const Rows8x8& lines, int matrices, bool transposed) {
    for (int lane = 0; lane < warp_size; ++lane) {
        for (int element = 0; element < 2 * matrices; ++element) {
            const int first = element / 2 * side_8x8;
            const int row = lane / 4;
            const int column = 2 * (lane % 4) + element % 2;
            const Datum& datum = transposed ? lines[first + column][row] : lines[first + row][column];
            warp.registers.write(exchange::c, lane, element_bytes_8x8, datum, element * element_bytes_8x8);
        }
    }
}

struct MatrixModes {
    int matrices = 0;
    bool transposed = false;
};

constexpr int line_bytes_8x8 = side_8x8 * element_bytes_8x8;

// Each of the first lanes gives the address of one line.
Targets lines_in_shared_memory(Warp& warp, const Op& op, int matrices, Direction direction) {
    warp.launch.announce(&Observer::warp_synchronized, warp, all_lanes);
    Mask lanes =
        lanes_with_address(warp, op, op.address.base, all_lanes >> (warp_size - side_8x8 * matrices));
    const auto starts = addresses_in(warp, op.address);
    for (const int lane : Lanes(lanes)) {
        if (addresses::is_shared(starts[lane])) continue;
        raise_fault(warp, op, lane, Fault::Cause::wrong_space, direction, starts[lane], line_bytes_8x8);
        lanes &= ~lane_bit(lane);
    }
    return {warp, op, lanes, direction, line_bytes_8x8, starts};
}

void run_stmatrix(Warp& warp, const Op& op, Mask, MatrixModes modes) {
    Targets targets = lines_in_shared_memory(warp, op, modes.matrices, Direction::store);
    while (const Target* target = targets.next()) {
        Mask changed = 0;
        for (const int line : Lanes(target->lanes)) {
            for (int i = 0; i < side_8x8; ++i) {
                const int at =
                    modes.transposed ? i * side_8x8 + line % side_8x8 : line % side_8x8 * side_8x8 + i;
                const Datum datum = warp.registers.read(exchange::c + line / side_8x8, at / 2,
                                                        element_bytes_8x8, at % 2 * element_bytes_8x8);
                if (write_target(warp, *target, line, element_bytes_8x8, datum, i * element_bytes_8x8))
                    changed |= lane_bit(line);
            }
        }
        targets.announce(changed);
    }
}

void run_ldmatrix(Warp& warp, const Op& op, Mask, MatrixModes modes) {
    Rows8x8 lines{};
    Targets targets = lines_in_shared_memory(warp, op, modes.matrices, Direction::load);
    while (const Target* target = targets.next()) {
        for (const int lane : Lanes(target->lanes)) {
            for (int i = 0; i < side_8x8; ++i)
                lines[lane][i] =
                    read_target(warp, op, *target, lane, element_bytes_8x8, i * element_bytes_8x8);
        }
        targets.announce();
    }
    write_8x8_results(warp, lines, modes.matrices, modes.transposed);
}

void run_movmatrix(Warp& warp, const Op&, Mask) {
    Rows8x8 lines{};
    for (int at = 0; at < side_8x8 * side_8x8; ++at) {
        lines[at / side_8x8][at % side_8x8] =
            warp.registers.read(exchange::a, at / 2, element_bytes_8x8, at % 2 * element_bytes_8x8);
    }
    write_8x8_results(warp, lines, 1, true);
}

void emit_tile_access(Decoder& decoder, BoundHandler run, const ptx::Operand& operand) {
    const bool shared = decoder.take_one_of({"global", "shared", "shared::cta"}) > 0;
    const Address address = decoder.address(operand, shared);
    const Operand base{exchange::value, address.base.bytes};
    decoder.emit_copy(base, address.base);
    Op& op = emit_whole_warp(decoder, run);
    op.address = {base, address.offset};
    op.via = Via::tile;
}

void decode_tile(Decoder& decoder) {
    const bool loads = decoder.take("load");
    unsupported_if(!loads && !decoder.take("store"));
    const auto operand = decoder.take_one_of({"a", "b", "c", "d"});
    const auto column_major = decoder.take_one_of({"row", "col"});
    unsupported_if(!operand || !column_major);
    const ptx::Type type = decoder.type();
    const Fragment fragment(static_cast<Fragment::Role>(std::min(*operand, 2)), take_shape(decoder), type);
    const TileModes modes{add_fragment(decoder, loads ? 0 : 1, fragment),
                          rows_of(decoder, loads ? 0 : 1, type), *column_major != 0};
    const int packed_stride = modes.column_major ? fragment.rows : fragment.columns;
    decoder.emit_copy(tile_stride, decoder.operand_count() > 2 ? decoder.source(2, word_type)
                                                               : decoder.constant(packed_stride, word_type));
    if (!loads) copy_fragment_to_exchange(decoder, 1, type, exchange::c);
    emit_tile_access(decoder, loads ? with_data<run_load_tile>(modes) : with_data<run_store_tile>(modes),
                     decoder.operand(loads ? 1 : 0));
    if (loads) copy_result_fragment(decoder, type);
}

MatrixModes take_matrix_modes(Decoder& decoder, std::size_t registers) {
    const auto doublings = decoder.take_one_of({"x1", "x2", "x4"});
    unsupported_if(!doublings || !decoder.take("m8n8") ||
                   rows_of(decoder, registers, word_type) != 1 << *doublings);
    return {1 << *doublings, decoder.take("trans")};
}

void decode_ldmatrix(Decoder& decoder) {
    emit_tile_access(decoder, with_data<run_ldmatrix>(take_matrix_modes(decoder, 0)), decoder.operand(1));
    copy_result_fragment(decoder, word_type);
}

void decode_stmatrix(Decoder& decoder) {
    copy_fragment_to_exchange(decoder, 1, word_type, exchange::c);
    emit_tile_access(decoder, with_data<run_stmatrix>(take_matrix_modes(decoder, 1)), decoder.operand(0));
}

void decode_movmatrix(Decoder& decoder) {
    unsupported_if(!decoder.take("m8n8") || !decoder.take("trans"));
    copy_fragment_to_exchange(decoder, 1, word_type, exchange::a);
    emit_whole_warp(decoder, run_movmatrix);
    copy_result_fragment(decoder, word_type);
}

const Family tile_family = {{"wmma", decode_tile},
                            {"ldmatrix", decode_ldmatrix},
                            {"stmatrix", decode_stmatrix},
                            {"movmatrix", decode_movmatrix}};

}  // namespace

}  // namespace warpbook::simulator::machine
