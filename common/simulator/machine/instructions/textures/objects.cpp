#include "simulator/machine/instructions/textures/objects.hpp"

#include "simulator/machine/instructions/lanewise.hpp"

namespace warpbook::simulator::machine {

Geometry take_geometry(Decoder& decoder) {
    constexpr Geometry geometries[] = {
        {1}, {2}, {3}, {1, true}, {2, true}, {3, false, true}, {3, true, true}};
    const auto chosen = decoder.take_one_of({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
    if (!chosen) throw Unsupported{};
    return geometries[*chosen];
}

Operands handle_and_coordinates(Decoder& decoder, const ptx::Operand& operand, ptx::Type type,
                                std::vector<Operand> more) {
    constexpr std::size_t coordinates = 4;
    unsupported_if(operand.kind != ptx::Operand::Kind::address || operand.items.size() != 2);
    std::vector<Operand> words;
    for (const ptx::Operand& item : Decoder::elements(operand.items[1]))
        words.push_back(decoder.source(item, type));
    words.resize(coordinates, decoder.constant(0, word_type));
    words.insert(words.end(), more.begin(), more.end());
    return {decoder.source(operand.items[0], address_type), decoder.side_by_side(words)};
}

const Texture& take_object(Warp& warp, const Op& op, bool wants_surface, Mask& lanes, Mask& group) {
    if (warp.require_defined(op.in[0], Use::address, op, lanes) != 0)
        warp.launch.abandon(Outcome::illegal_address);
    for (int word = 0; word < op.in[1].rows(); ++word)
        warp.require_defined(op.in[1].word(word), Use::address, op, lanes);
    const Row* handles = &warp.registers[op.in[0].row];
    const auto handle = lane_value<std::uint64_t>(handles, first_lane(lanes));
    group = lanes & lanes_where([&](int lane) { return lane_value<std::uint64_t>(handles, lane) == handle; });
    lanes &= ~group;
    const Texture* texture = warp.launch.device.textures.find(handle);
    const bool exists = texture && texture->is_surface == wants_surface;
    if (exists && !texture->is_destroyed) return *texture;
    using Kind = TextureMistake::Kind;
    warp.launch.announce(
        &Observer::misused_texture, warp.site(op), warp.thread(first_lane(group)),
        TextureMistake{exists ? Kind::destroyed : Kind::no_such_object, texture, wants_surface});
    warp.launch.abandon(Outcome::illegal_address);
}

}  // namespace warpbook::simulator::machine
