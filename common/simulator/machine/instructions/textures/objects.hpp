// What the instructions on textures and on surfaces share. Their first input is the object's handle, and
// their second a run of rows with the coordinates.
#pragma once

#include "simulator/machine/decoding/decoder.hpp"
#include "simulator/machine/execution/warp.hpp"

namespace warpbook::simulator::machine {

struct Geometry {
    std::uint8_t dimensions = 1;
    bool is_layered = false;  // The layer comes before the coordinates.
    bool is_cube = false;
};

Geometry take_geometry(Decoder& decoder);
// Of the operand [handle, {coordinates}], followed by `more`.
Operands handle_and_coordinates(Decoder& decoder, const ptx::Operand& operand, ptx::Type type,
                                std::vector<Operand> more = {});

// Takes the lanes that have the first lane's object out of `lanes`, and gives them in `group`. A handle that
// stands for no live object of the right sort ends the launch.
const Texture& take_object(Warp& warp, const Op& op, bool wants_surface, Mask& lanes, Mask& group);

}  // namespace warpbook::simulator::machine
