// Warps run here one after another, but side by side on a GPU. So the time between two uses of a line is
// counted in a warp's own requests, and all resident warps are taken to fill the cache at the same rate.
#include "simulator/estimate/block_memory.hpp"

#include <bit>
#include <cmath>
#include <map>
#include <utility>

namespace warpbook::simulator::estimate {
namespace {

using enum Quantity;

// Below this, nearly always another block has waited for the data.
constexpr double least_share_to_wait_for = 0.05;

unsigned whole_bursts(unsigned sectors) {
    return sectors | (sectors & 0x55) << 1 | (sectors & 0xAA) >> 1;
}

bool has_partial_sector(std::uint64_t burst) {
    const auto is_partial = [](std::uint32_t sector) { return sector != 0 && sector != ~0U; };
    return is_partial(burst) || is_partial(burst >> 32);
}

}  // namespace

Demand AccessTally::all_its_own() {
    Demand shares;
    for (const Quantity quantity : dram_quantities) shares[quantity] = 1;
    return shares;
}

// A cache that is a little too small still keeps some of what it is given.
bool BlockMemory::is_evicted(double bytes_since, double room) {
    evictions_due_ += std::clamp(bytes_since / room - 1, 0.0, 1.0);
    if (evictions_due_ < 1) return false;
    evictions_due_ -= 1;
    return true;
}

BlockMemory::Served BlockMemory::access(AccessTally& tally, std::uint32_t warp, const Request& request,
                                        bool bypasses_l1) {
    ++warps_[warp].requests;
    const Progress now = warps_[warp];
    const double own_share = tally.stays_in_l2 ? 0 : tally.own_share[dram_read_bytes];
    int own_lines = 0;
    const double l1_rate = new_line_bytes_ / ++all_requests_;
    const double l2_rate = new_dram_bytes_ / all_requests_;
    Served served;
    for (const auto& [number, bytes] : request) {
        const auto [place, is_new] = pieces_.try_emplace(number);
        Piece& piece = place->second;
        if (is_new) piece.first_warp = warp;
        const unsigned sectors = sectors_of(bytes);
        const unsigned known = sectors_of(piece.used);
        unsigned fetched = sectors & ~(piece.fetched | sectors_of(piece.written));
        for (int line = 0; line < 2; ++line) {
            const unsigned own = 0xFU << 4 * line;
            if ((sectors & own) == 0) continue;
            const Progress last = std::exchange(piece.last_use[line], now);
            const double since = std::abs(now.requests - last.requests);
            const double scattered =
                piece.first_warp == warp ? std::max(now.scattered_bytes - last.scattered_bytes, 0.0) : 0;
            own_lines += piece.first_warp == warp && !tally.stays_in_l1 ? 1 : 0;
            if ((known & own) == 0) {
                new_line_bytes_ += tally.stays_in_l1 ? 0 : line_bytes;
                continue;
            }
            if (is_evicted(since * l1_rate + scattered, room_.l1_bytes)) piece.in_l1 &= ~own;
            if (tally.direction == Direction::load && (piece.in_l1 & own) == 0 &&
                is_evicted(since * l2_rate + own_share * scattered, room_.l2_bytes)) {
                piece.fetched &= ~own;
                fetched |= sectors & own;
                const double again = own_share * sector_bytes * std::popcount(whole_bursts(sectors & own));
                tally.demand[dram_read_bytes] += again;
                tally.refetched_bytes += again;
            }
        }

        const bool may_hit = tally.direction == Direction::load && !bypasses_l1;
        const unsigned missed = !may_hit ? sectors : tally.stays_in_l1 ? 0 : sectors & ~piece.in_l1;
        served.sectors += std::popcount(missed);
        served.requests += lines_with(missed);
        if (missed != 0) served.level = std::max(served.level, Level::l2);
        if (!bypasses_l1) piece.in_l1 |= sectors;
        if (tally.direction != Direction::store && fetched != 0) {
            piece.fetched |= whole_bursts(fetched);
            new_dram_bytes_ += own_share * sector_bytes * std::popcount(whole_bursts(fetched));
            if (own_share >= least_share_to_wait_for) served.level = Level::dram;
            if (!piece.reader) piece.reader = &tally;
        }
        if (tally.direction != Direction::load && !piece.writer) piece.writer = &tally;
        for (std::size_t burst = 0; burst < bytes.size(); ++burst) {
            tally.distinct_bytes += std::popcount(bytes[burst] & ~piece.used[burst]);
            piece.used[burst] |= bytes[burst];
            if (tally.direction != Direction::load) piece.written[burst] |= bytes[burst];
        }
    }
    warps_[warp].scattered_bytes += std::max(own_lines * line_bytes - 2 * request.bytes(), 0);
    return served;
}

ByteMask BlockMemory::used_in(std::uint64_t piece) const {
    const auto found = pieces_.find(piece);
    return found == pieces_.end() ? ByteMask{} : found->second.used;
}

// Where a neighbour uses the same burst, a block pays for the bytes that the one before it did not use. What
// both neighbours use too is taken to be shared along the whole axis.
BlockMemory::Traffic BlockMemory::traffic_of(std::uint64_t number, const Piece& piece,
                                             std::span<const Neighbours> axes) {
    std::array<double, std::tuple_size_v<ByteMask>> shares{1, 1, 1, 1};
    std::array<bool, shares.size()> is_shared{};
    bool has_company = false;
    for (const Neighbours& axis : axes) {
        const ByteMask before = axis.before->used_in(number);
        const ByteMask after = axis.after ? axis.after->used_in(number) : before;
        for (std::size_t burst = 0; burst < shares.size(); ++burst) {
            const std::uint64_t used = piece.used[burst];
            if ((before[burst] | after[burst]) == 0) continue;
            has_company = is_shared[burst] = true;
            shares[burst] *= (used & ~(before[burst] & after[burst])) == 0
                                 ? 1.0 / axis.blocks
                                 : 1.0 * std::popcount(used & ~before[burst]) / burst_bytes;
        }
    }

    Traffic traffic;
    const unsigned written = sectors_of(piece.written);
    for (std::size_t burst = 0; burst < shares.size(); ++burst) {
        const bool is_fetched = (piece.fetched >> 2 * burst & 1) != 0;
        if (is_fetched) traffic.reading[dram_read_bytes] += burst_bytes * shares[burst];
        if (piece.written[burst] == 0) continue;
        traffic.writing[dram_write_bytes] += is_shared[burst]
                                                 ? burst_bytes * shares[burst]
                                                 : sector_bytes * std::popcount(written >> 2 * burst & 3);
        // DRAM writes only whole sectors, so the rest must be read first.
        if (!is_fetched && !is_shared[burst] && has_partial_sector(piece.written[burst]))
            traffic.writing[dram_read_bytes] += burst_bytes;
    }
    const auto places = [&](double bytes) { return has_company ? bytes / piece_bytes : bytes > 0 ? 1 : 0; };
    for (Demand* demand : {&traffic.reading, &traffic.writing}) {
        (*demand)[dram_reads] = places((*demand)[dram_read_bytes]);
        (*demand)[dram_writes] = places((*demand)[dram_write_bytes]);
    }
    return traffic;
}

void BlockMemory::compare_with(std::span<const Neighbours> axes) const {
    std::map<AccessTally*, std::pair<Demand, Demand>> sums;  // Alone, and among the others.
    for (const auto& [number, piece] : pieces_) {
        const Traffic alone = traffic_of(number, piece, {});
        const Traffic among = traffic_of(number, piece, axes);
        sums[piece.reader].first += alone.reading;
        sums[piece.reader].second += among.reading;
        sums[piece.writer].first += alone.writing;
        sums[piece.writer].second += among.writing;
    }
    for (const auto& [tally, sum] : sums) {
        for (const Quantity quantity : dram_quantities) {
            if (tally && tally->buffer && sum.first[quantity] > 0)
                tally->own_share[quantity] = sum.second[quantity] / sum.first[quantity];
        }
    }
}

void BlockMemory::charge() const {
    const auto charge = [](AccessTally* tally, const Demand& traffic) {
        if (!tally || !tally->buffer) return;
        for (const Quantity quantity : dram_quantities)
            tally->demand[quantity] += traffic[quantity] * tally->own_share[quantity];
    };
    for (const auto& [number, piece] : pieces_) {
        const Traffic traffic = traffic_of(number, piece, {});
        charge(piece.reader, traffic.reading);
        charge(piece.writer, traffic.writing);
    }
}

}  // namespace warpbook::simulator::estimate
