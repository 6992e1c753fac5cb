#include "simulator/machine/execution/rehearsal.hpp"

#include <bit>

namespace warpbook::simulator::machine {

Rehearsal::~Rehearsal() {
    for (const auto& [data, piece] : pieces_) {
        for (std::uint64_t left = piece.kept; left != 0; left &= left - 1) {
            const int byte = std::countr_zero(left);
            data[byte] = piece.old_data[byte];
            piece.marks[byte] = piece.old_marks[byte];
        }
    }
    device_.printed.resize(printed_);
    device_.clock = clock_;
}

void Rehearsal::keep(const Region& region, const PerLane<std::uint64_t>& offsets, Mask lanes, int bytes) {
    Piece* piece = nullptr;
    for (const int lane : Lanes(lanes)) {
        for (std::uint64_t at = offsets[lane]; at < offsets[lane] + bytes; ++at) {
            const std::uint64_t byte = at % Piece::size;
            if (!piece || piece->marks != region.marks + at - byte) {
                piece = &pieces_[region.data + at - byte];
                piece->marks = region.marks + at - byte;
            }
            if ((piece->kept >> byte & 1) != 0) continue;
            piece->kept |= std::uint64_t{1} << byte;
            piece->old_data[byte] = region.data[at];
            piece->old_marks[byte] = region.marks[at];
        }
    }
}

}  // namespace warpbook::simulator::machine
