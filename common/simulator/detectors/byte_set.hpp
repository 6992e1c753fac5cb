// A bit for each byte of a region, in pages that exist once they are touched. Any thread may add and ask.
#pragma once

#include <atomic>
#include <utility>

#include "simulator/detectors/footprint.hpp"
#include "simulator/machine/events.hpp"

namespace warpbook::simulator::detectors {

// Bits count from the last multiple of 64 before the region, so that an aligned access lies within one word.
inline std::uint64_t skew_of(const machine::Region& region) {
    return region.address % 64;
}

// Calls `visit(word, bits)` for the bytes that the lanes reach.
template <class Visit>
void for_each_word(const machine::Region& region, const std::uint64_t* offsets, int bytes,
                   machine::Layout layout, Visit visit) {
    const auto ones = [](std::uint64_t count) { return count >= 64 ? ~0ULL : (1ULL << count) - 1; };
    const std::uint64_t skew = skew_of(region);
    std::uint64_t at = offsets[0] + skew;
    if (layout != machine::Layout::scattered) {
        const std::uint64_t end = at + std::uint64_t{layout == machine::Layout::dense ? 32U : 1U} * bytes;
        for (; at < end; at = at / 64 * 64 + 64) visit(at / 64, ones(end - at) << at % 64);
        return;
    }
    std::uint64_t word = at / 64;
    std::uint64_t bits = 0;
    for (int lane = 0; lane < machine::warp_size; ++lane) {
        at = offsets[lane] + skew;
        if (at / 64 != word) visit(std::exchange(word, at / 64), std::exchange(bits, 0));
        bits |= ones(bytes) << at % 64;
    }
    visit(word, bits);
}

class ByteSet {
public:
    explicit ByteSet(const machine::Region& region)
        : skew_(skew_of(region)), pages_((region.bytes + skew_) / 64 / page_words + 2) {}
    ByteSet(const ByteSet&) = delete;
    ByteSet& operator=(const ByteSet&) = delete;
    ~ByteSet() { clear(); }

    std::uint64_t word(std::uint64_t number) const {
        const Page* page = pages_[number / page_words];
        return page ? (*page)[number % page_words].load() : 0;
    }

    // Returns what the word held before.
    std::uint64_t add(std::uint64_t number, std::uint64_t bits) {
        // What many blocks read must stay in all their caches.
        if (const std::uint64_t old = word(number); (bits & ~old) == 0) return old;
        Page* page = pages_[number / page_words];
        return (page ? *page : add_page(number / page_words))[number % page_words].fetch_or(bits);
    }

    // These two are for one thread alone.
    void clear();
    Ranges ranges() const;

private:
    static constexpr std::uint64_t page_words = 1024;
    using Page = std::array<std::atomic<std::uint64_t>, page_words>;

    Page& add_page(std::uint64_t number);

    std::uint64_t skew_;
    std::vector<std::atomic<Page*>> pages_;  // It owns them.
    std::atomic<bool> has_pages_ = false;
};

}  // namespace warpbook::simulator::detectors
