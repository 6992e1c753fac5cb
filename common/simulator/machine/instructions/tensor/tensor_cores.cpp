#include "simulator/machine/instructions/tensor/tensor_cores.hpp"

namespace warpbook::simulator::machine {
namespace {

constexpr int rows_of_a_fragment = 8;

ptx::Type register_for(ptx::Type element) {
    return {ptx::Type::Class::bits, std::max<std::uint8_t>(element.bits, 32)};
}

}  // namespace

bool was_never_set(const Origins& origins, Mark mark) {
    if (mark <= defined || is_computed(mark)) return mark == unwritten;
    return origins[mark].source == Origin::Source::variable || origins[mark].place.space == Space::local;
}

Matrix gather(Warp& warp, const Op& op, const Fragment& fragment, RowId from) {
    const int bytes = fragment.type.bytes();
    const bool accumulates = from == exchange::c;
    Matrix matrix(static_cast<std::size_t>(fragment.rows) * fragment.columns);
    for (int lane = 0; lane < warp_size; ++lane) {
        for (int element = 0; element < fragment.share(); ++element) {
            Datum datum = warp.registers.read(from, lane, bytes, element * bytes);
            const Mark mark = datum.worst_mark();
            if (accumulates ? was_never_set(warp.launch.device.origins, mark) : mark == unwritten) {
                const auto source = accumulates ? Origin::Source::accumulator : Origin::Source::variable;
                datum.marks =
                    repeated(warp.origin_at(op, lane, [source] { return Origin{.source = source}; }));
            }
            matrix[fragment.place(lane, element)] = datum;
        }
    }
    return matrix;
}

void scatter(Warp& warp, const Fragment& fragment, const Matrix& matrix, int rows) {
    const int bytes = fragment.type.bytes();
    for (int lane = 0; lane < warp_size; ++lane) {
        for (int element = 0; element < 4 * rows / bytes; ++element)
            warp.registers.write(exchange::c, lane, bytes, matrix[fragment.place(lane, element)],
                                 element * bytes);
    }
}

ProductShape take_shape(Decoder& decoder) {
    static constexpr std::pair<std::string_view, ProductShape> shapes[] = {
        {"m16n16k16", {16, 16, 16}}, {"m32n8k16", {32, 8, 16}}, {"m8n32k16", {8, 32, 16}},
        {"m16n16k8", {16, 16, 8}},   {"m8n8k4", {8, 8, 4}},     {"m8n8k16", {8, 8, 16}},
        {"m16n8k4", {16, 8, 4}},     {"m16n8k8", {16, 8, 8}},   {"m16n8k16", {16, 8, 16}},
        {"m16n8k32", {16, 8, 32}},
    };
    for (const auto& [name, shape] : shapes) {
        // Volta's m8n8k4 with halves is four products at once.
        if (decoder.take(name) && (name != "m8n8k4" || decoder.type().bits == 64)) return shape;
    }
    throw Unsupported{};
}

int rows_of(const Decoder& decoder, std::size_t operand, ptx::Type type) {
    const auto registers = static_cast<int>(Decoder::elements(decoder.operand(operand)).size());
    const int rows = registers * rows_for(type.bytes());
    unsupported_if(rows > rows_of_a_fragment);
    return rows;
}

std::uint32_t add_fragment(Decoder& decoder, std::size_t operand, Fragment fragment) {
    unsupported_if(4 * rows_of(decoder, operand, fragment.type) < fragment.share() * fragment.type.bytes());
    decoder.function().fragments.push_back(std::move(fragment));
    return decoder.function().fragments.size() - 1;
}

void copy_fragment_to_exchange(Decoder& decoder, std::size_t operand, ptx::Type type, RowId to) {
    for (const ptx::Operand& item : Decoder::elements(decoder.operand(operand))) {
        const Operand from = decoder.source(item, register_for(type));
        decoder.emit_copy({to, from.bytes}, from);
        to = to + from.rows();
    }
}

void copy_result_fragment(Decoder& decoder, ptx::Type type) {
    RowId from = exchange::c;
    for (const ptx::Operand& item : Decoder::elements(decoder.operand(0))) {
        const Operand to = decoder.destination(item, register_for(type));
        decoder.emit_copy(to, {from, to.bytes});
        from = from + to.rows();
    }
}

Op& emit_whole_warp(Decoder& decoder, BoundHandler run) {
    decoder.take("sync");
    decoder.take("aligned");
    decoder.emit_copy({exchange::members, 4}, decoder.constant(all_lanes, word_type));
    Op& op = decoder.emit(Flow::collective, run);
    op.whole_warp = true;
    return op;
}

}  // namespace warpbook::simulator::machine
