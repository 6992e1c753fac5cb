#include "simulator/machine/memory/poison.hpp"

#include <array>
#include <atomic>
#include <cstring>

namespace warpbook::simulator::machine {
namespace {

// Among more words than this, real data might match the pattern in one, but not in two that are neighbours.
constexpr std::uint64_t most_words_judged_singly = 1 << 14;

// A bit for each word. Words 512 MiB apart share theirs, and none is ever cleared: that can only hide a
// mistake.
std::array<std::uint8_t, 1 << 24> partly_written;

std::atomic_ref<std::uint8_t> bits_for(std::uint64_t address) {
    return std::atomic_ref(partly_written[address / 32 % partly_written.size()]);
}

std::uint8_t bit_for(std::uint64_t address) {
    return 1 << (address / 4 % 8);
}

bool is_partly_written(std::uint64_t address) {
    return (bits_for(address).load(std::memory_order_relaxed) & bit_for(address)) != 0;
}

void note_partial_word(std::uint64_t address) {
    if (!is_partly_written(address)) bits_for(address).fetch_or(bit_for(address), std::memory_order_relaxed);
}

bool holds_poison(std::uint64_t address) {
    std::uint32_t word = 0;
    std::memcpy(&word, reinterpret_cast<const void*>(address), sizeof word);
    return word == poison_word(address);
}

}  // namespace

void poison_host(void* start, std::uint64_t bytes) {
    auto at = reinterpret_cast<std::uint64_t>(start);
    const std::uint64_t end = at + bytes;
    for (; at < end && at % 4 != 0; ++at) *reinterpret_cast<std::uint8_t*>(at) = poison_byte(at);
    auto* const words = reinterpret_cast<std::uint32_t*>(at);
    const std::uint64_t count = (end - at) / 4;
    for (std::uint64_t word = 0; word < count; ++word) words[word] = poison_word(at + 4 * word);
    for (at += 4 * count; at < end; ++at) *reinterpret_cast<std::uint8_t*>(at) = poison_byte(at);
}

void note_partial_words(std::uint64_t address, std::uint64_t bytes) {
    if (address % 4 != 0) note_partial_word(address);
    if ((address + bytes) % 4 != 0) note_partial_word(address + bytes);
}

bool mark_by_poison(Mark* marks, std::uint64_t address, std::uint64_t bytes) {
    std::memset(marks, defined, bytes);
    const std::uint64_t first = (address + 3) / 4 * 4;
    const std::uint64_t end = (address + bytes) / 4 * 4;
    bool any = false;
    for (std::uint64_t at = first; at < end; at += 4) {
        if (!holds_poison(at) || is_partly_written(at)) continue;
        const bool is_certain = bytes / 4 <= most_words_judged_singly ||
                                (at > first && holds_poison(at - 4)) ||
                                (at + 4 < end && holds_poison(at + 4));
        if (is_certain) std::memset(marks + (at - address), unwritten, 4);
        any = any || is_certain;
    }
    return any;
}

}  // namespace warpbook::simulator::machine
