#include "simulator/machine/memory/region.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>

#include "simulator/machine/memory/poison.hpp"

namespace warpbook::simulator::machine {

void Region::poison(std::uint64_t offset, std::uint64_t length) const {
    poison_host(data + offset, length);
    std::memset(marks + offset, unwritten, length);
}

void Region::poison_fresh_pages(std::uint64_t offset, std::uint64_t length) const {
    if (fresh_pages.empty() || length == 0) return;
    const std::uint64_t start = address - allocation + offset;
    for (std::uint64_t page = start / page_bytes(); page <= (start + length - 1) / page_bytes(); ++page) {
        const std::atomic_ref is_fresh(fresh_pages[page]);
        if (is_fresh == 0) continue;
        static constinit std::mutex mutex;  // Two blocks may reach a page at once.
        const std::scoped_lock lock(mutex);
        auto* const first = reinterpret_cast<std::uint8_t*>(allocation + page * page_bytes());
        if (is_fresh != 0 && is_untouched(first)) poison_host(first, page_bytes());
        is_fresh = 0;
    }
}

void Region::detect_host_writes(std::uint64_t offset, std::uint64_t length) const {
    if (!host_visible()) return;
    poison_fresh_pages(offset, length);
    for (std::uint64_t word = offset / 8 * 8; word < offset + length; word += 8) {
        const std::uint64_t end = std::min(word + 8, bytes);
        bool written = assumed_written;
        for (std::uint64_t at = word; at < end && !written; ++at) {
            written = marks[at] == unwritten && data[at] != poison_byte(address + at);
        }
        if (written) std::fill(marks + word, marks + end, defined);
    }
}

}  // namespace warpbook::simulator::machine
