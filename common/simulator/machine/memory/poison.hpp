// The simulator does not see all of the host's writes. So the host's memory starts out holding a pattern,
// which differs from address to address, and what still holds it has not been written.
#pragma once

#include <cstdint>

#include "simulator/machine/memory/marks.hpp"

namespace warpbook::simulator::machine {

// The four bytes that include the address. They read as a large negative number, and no byte is text or 0xFF.
constexpr std::uint32_t poison_word(std::uint64_t address) {
    return 0xCD808080 | (static_cast<std::uint32_t>(address / 4) * 0x9E3779B1 >> 8 & 0x7E7E7E);
}

constexpr std::uint8_t poison_byte(std::uint64_t address) {
    return static_cast<std::uint8_t>(poison_word(address) >> (8 * (address % 4)));
}

void poison_host(void* start, std::uint64_t bytes);

// The host writes these bytes. One or two of them may well equal the pattern, so a word that is written only
// in part must be remembered. Any thread may call this at any time.
void note_partial_words(std::uint64_t address, std::uint64_t bytes);

// Sets a mark for each of the host's bytes. Returns whether any is `unwritten`.
bool mark_by_poison(Mark* marks, std::uint64_t address, std::uint64_t bytes);

}  // namespace warpbook::simulator::machine
