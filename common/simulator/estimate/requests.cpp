#include "simulator/estimate/requests.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpbook::simulator::estimate {
namespace {

using machine::Lanes;
using machine::Mask;
using machine::warp_size;

constexpr int bank_count = 32;
constexpr int word_bytes = 4;

}  // namespace

int bytes_in(const ByteMask& mask) {
    int bytes = 0;
    for (const std::uint64_t burst : mask) bytes += std::popcount(burst);
    return bytes;
}

unsigned sectors_of(const ByteMask& mask) {
    unsigned sectors = 0;
    for (std::size_t burst = 0; burst < mask.size(); ++burst)
        sectors |= ((mask[burst] << 32 != 0 ? 1U : 0U) | (mask[burst] >> 32 != 0 ? 2U : 0U)) << 2 * burst;
    return sectors;
}

int lines_with(unsigned sectors) {
    return (sectors % 16 != 0 ? 1 : 0) + (sectors / 16 != 0 ? 1 : 0);
}

void Request::add(std::uint64_t address, int bytes) {
    int at = size_ - 1;
    while (at >= 0 && parts_[at].piece != address / piece_bytes) --at;
    if (at < 0) parts_[at = size_++] = {address / piece_bytes, {}};
    parts_[at].bytes[address % piece_bytes / burst_bytes] |= ((std::uint64_t{1} << bytes) - 1)
                                                             << address % burst_bytes;
}

int Request::bytes() const {
    int total = 0;
    for (const Part& part : *this) total += bytes_in(part.bytes);
    return total;
}

int Request::sectors() const {
    int total = 0;
    for (const Part& part : *this) total += std::popcount(sectors_of(part.bytes));
    return total;
}

int Request::lines() const {
    int total = 0;
    for (const Part& part : *this) total += lines_with(sectors_of(part.bytes));
    return total;
}

LaneAddresses::Passes LaneAddresses::passes(bool pairs_share) const {
    const auto is_paired = [&](int distance) {
        for (const int lane : Lanes(mask)) {
            if ((mask >> (lane ^ distance) & 1) != 0 && offsets[lane] != offsets[lane ^ distance])
                return false;
        }
        return true;
    };
    const int unit = std::max(bytes, word_bytes);
    const int units = bank_count * word_bytes / unit;
    const int group = unit > word_bytes && pairs_share && (is_paired(1) || is_paired(2)) ? 2 * units : units;
    Passes passes;
    for (int first = 0; first < warp_size; first += group) {
        std::array<std::array<std::uint64_t, warp_size>, bank_count> queues;
        std::array<std::uint8_t, bank_count> lengths{};
        for (const int lane : Lanes(mask & static_cast<Mask>(((1ULL << group) - 1) << first))) {
            const std::uint64_t number = offsets[lane] >> std::countr_zero<unsigned>(unit);
            const std::size_t bank = number & (units - 1);
            const auto* const end = &queues[bank][lengths[bank]];
            if (std::find(&std::as_const(queues)[bank][0], end, number) == end)
                queues[bank][lengths[bank]++] = number;
        }
        const int longest = std::ranges::max(lengths);
        passes.taken += longest;
        passes.least += longest > 0 ? 1 : 0;
    }
    return passes;
}

LaneAddresses::Crowding LaneAddresses::crowding() const {
    std::array<int, bank_count> in_bank{};
    Crowding most;
    for (const int lane : Lanes(mask)) {
        most.in_bank = std::max(most.in_bank, ++in_bank[offsets[lane] / word_bytes % bank_count]);
        const Mask same =
            mask & machine::lanes_where([&](int other) { return offsets[other] == offsets[lane]; });
        most.at_address = std::max(most.at_address, std::popcount(same));
    }
    return most;
}

std::optional<std::int64_t> LaneAddresses::stride() const {
    if (mask % 16 != 15) return std::nullopt;
    const std::uint64_t step = offsets[1] - offsets[0];
    if (offsets[2] - offsets[1] != step || offsets[3] - offsets[2] != step) return std::nullopt;
    return static_cast<std::int64_t>(step);
}

}  // namespace warpbook::simulator::estimate
