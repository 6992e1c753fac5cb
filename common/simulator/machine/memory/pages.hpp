// Zeroed host memory that costs only what is touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace warpbook::simulator::machine {

struct ReleasePages {
    std::size_t mapped_bytes;  // 0 for a block from the heap.
    void operator()(std::uint8_t* start) const;
};

using Pages = std::unique_ptr<std::uint8_t[], ReleasePages>;

// Throws std::bad_alloc.
Pages zeroed_pages(std::size_t bytes);

// Where the system allows it, touching them then costs far fewer faults.
void prefer_huge_pages(const Pages& pages);

// Usable memory with `margin` inaccessible bytes on either side. Its addresses are never used again:
// `retire_pages` makes all of it inaccessible for good.
std::uint8_t* guarded_pages(std::size_t bytes, std::size_t margin);
void retire_pages(std::uint8_t* start, std::size_t bytes);

std::size_t page_bytes();
// Touching one of these pages will not bring in its neighbours.
void keep_pages_apart(std::uint8_t* start, std::size_t bytes);
// Whether nothing has read or written the page since it was mapped. Asking counts as reading it.
bool is_untouched(std::uint8_t* page);

}  // namespace warpbook::simulator::machine
