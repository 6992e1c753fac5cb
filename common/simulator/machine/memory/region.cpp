#include "simulator/machine/memory/region.hpp"

#include <algorithm>

namespace warpbook::simulator::machine {
namespace {

// Eight bytes that real data matches by chance about once in 2^48, and that read as large negative numbers.
std::uint8_t pattern_at(std::uint64_t address) {
    const std::uint64_t noise = (address / 8 + 1) * 0x9E3779B97F4A7C15ULL;
    const std::uint64_t word = ((noise ^ noise >> 29) & 0x00FFFFFF00FFFFFFULL) | 0xCD000000CD000000ULL;
    return static_cast<std::uint8_t>(word >> (8 * (address % 8)));
}

}  // namespace

void Region::poison(std::uint64_t offset, std::uint64_t length) const {
    for (std::uint64_t at = offset; at < offset + length; ++at) {
        data[at] = pattern_at(address + at);
        marks[at] = unwritten;
    }
}

void Region::detect_host_writes(std::uint64_t offset, std::uint64_t length) const {
    if (!host_visible()) return;
    for (std::uint64_t word = offset / 8 * 8; word < offset + length; word += 8) {
        const std::uint64_t end = std::min(word + 8, bytes);
        bool written = assumed_written;
        for (std::uint64_t at = word; at < end && !written; ++at) {
            written = marks[at] == unwritten && data[at] != pattern_at(address + at);
        }
        if (written) std::fill(marks + word, marks + end, defined);
    }
}

}  // namespace warpbook::simulator::machine
