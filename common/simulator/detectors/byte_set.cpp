#include "simulator/detectors/byte_set.hpp"

#include <memory>

namespace warpbook::simulator::detectors {

ByteSet::Page& ByteSet::add_page(std::uint64_t number) {
    auto fresh = std::make_unique<Page>();
    has_pages_ = true;
    Page* known = nullptr;
    return pages_[number].compare_exchange_strong(known, fresh.get()) ? *fresh.release() : *known;
}

void ByteSet::clear() {
    if (!has_pages_.exchange(false)) return;
    for (auto& page : pages_) {
        if (page.load(std::memory_order_relaxed)) delete page.exchange(nullptr);
    }
}

Ranges ByteSet::ranges() const {
    Ranges ranges;
    Ranges::Run open;
    const auto extend = [&](std::uint64_t begin, std::uint64_t end) {
        if (begin != open.end && open.begin != open.end) ranges.add(open.begin - skew_, open.end - skew_);
        open = {begin == open.end ? open.begin : begin, end};
    };
    for (std::uint64_t number = 0; has_pages_ && number < pages_.size(); ++number) {
        const Page* page = pages_[number];
        for (std::uint64_t word = 0; page && word < page_words; ++word) {
            const std::uint64_t start = (number * page_words + word) * 64;
            std::uint64_t bits = (*page)[word].load(std::memory_order_relaxed);
            if (bits == ~0ULL && open.end == start) {
                open.end += 64;
                continue;
            }
            while (bits != 0) {
                const int first = std::countr_zero(bits);
                const int end = first + std::countr_one(bits >> first);
                extend(start + first, start + end);
                bits = end == 64 ? 0 : bits >> end << end;
            }
        }
    }
    if (open.begin != open.end) ranges.add(open.begin - skew_, open.end - skew_);
    return ranges;
}

}  // namespace warpbook::simulator::detectors
