#include "simulator/detectors/screen/shared_array.hpp"

#include "simulator/detectors/byte_set.hpp"

namespace warpbook::simulator::detectors::screen {

bool SharedArray::touch_now(const machine::Region& region, const Visit& visit,
                            const machine::PerLane<std::uint64_t>& offsets) {
    const std::uint64_t skew = skew_of(region);
    if (cells_.empty()) cells_.resize(((region.bytes + skew) >> cell_bits_) / Cells::count + 1);
    bool may_race = false;
    const auto touch = [&](const Visit& one, const std::uint64_t* at) {
        while (one.bytes < 1 << cell_bits_) halve_cells();
        may_race |= touch_cells(one, at, skew, cell_bits_,
                                [&](std::uint64_t number) -> Cells& { return cells_[number]; });
    };
    if (!std::exchange(is_eager_, true)) put_off_.drain(touch);
    touch(visit, offsets.data());
    return may_race;
}

void SharedArray::halve_cells() {
    std::vector<Cells> halves(2 * cells_.size());
    for (std::size_t half = 0; half < halves.size() * Cells::count; ++half) {
        for (const auto tags : {&Cells::written, &Cells::read, &Cells::updated})
            (halves[half / Cells::count].*tags)[half % Cells::count] =
                (cells_[half / 2 / Cells::count].*tags)[half / 2 % Cells::count];
    }
    cells_ = std::move(halves);
    --cell_bits_;
}

}  // namespace warpbook::simulator::detectors::screen
