#include "simulator/machine/memory/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace warpbook::simulator::machine {
namespace {

constexpr int private_memory = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
constexpr std::size_t smallest_mapping = 1 << 20;

std::uint8_t* map(std::size_t bytes, int protection) {
    void* start = mmap(nullptr, bytes, protection, private_memory, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    return static_cast<std::uint8_t*>(start);
}

}  // namespace

void ReleasePages::operator()(std::uint8_t* start) const {
    if (mapped_bytes == 0) {
        std::free(start);
    } else {
        munmap(start, mapped_bytes);
    }
}

Pages zeroed_pages(std::size_t bytes) {
    if (bytes >= smallest_mapping) return {map(bytes, PROT_READ | PROT_WRITE), {bytes}};
    Pages pages(static_cast<std::uint8_t*>(std::calloc(bytes + 1, 1)), {0});
    if (!pages) throw std::bad_alloc();
    return pages;
}

void prefer_huge_pages(const Pages& pages) {
    if (pages && pages.get_deleter().mapped_bytes != 0)
        madvise(pages.get(), pages.get_deleter().mapped_bytes, MADV_HUGEPAGE);
}

std::uint8_t* guarded_pages(std::size_t bytes, std::size_t margin) {
    std::uint8_t* start = map(bytes + 2 * margin, PROT_NONE) + margin;
    if (mprotect(start, bytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
    return start;
}

void retire_pages(std::uint8_t* start, std::size_t bytes) {
    // If this fails the pages merely stay readable.
    [[maybe_unused]] const void* mapped = mmap(start, bytes, PROT_NONE, private_memory | MAP_FIXED, -1, 0);
}

std::size_t page_bytes() {
    static const auto bytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    return bytes;
}

void keep_pages_apart(std::uint8_t* start, std::size_t bytes) {
    madvise(start, bytes, MADV_NOHUGEPAGE);
}

bool is_untouched(std::uint8_t* page) {
    unsigned char state = 0;
    // A page that was swapped out is not resident either.
    return mincore(page, page_bytes(), &state) == 0 && state % 2 == 0 &&
           std::all_of(page, page + page_bytes(), [](std::uint8_t byte) { return byte == 0; });
}

}  // namespace warpbook::simulator::machine
