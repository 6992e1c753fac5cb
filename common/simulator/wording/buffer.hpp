// The phrases for memory: a buffer, its elements, rows and padding, as the source names them.
#pragma once

#include "simulator/wording/phrases.hpp"

namespace warpbook::simulator::wording {

// A sentence on the rows and columns of a matrix with a leading dimension, for a call that took it for
// another size. Empty for other memory.
std::string explain_matrix(const machine::Shape& shape, std::uint64_t bytes);

// Why the byte at this offset is padding, in a matrix with a leading dimension. Empty if it is not.
std::string explain_padding(const machine::Shape& shape, std::int64_t offset);

// Why the byte at this offset has lost its value, if a library's routine is to blame. Else empty.
std::string explain_clobbered(Sources& sources, const machine::Region* region, std::int64_t offset,
                              const report::Position& seen_from);

// For a use after a free: a further paragraph if that was cudaFreeAsync.
std::string_view explain_async_free(const machine::Region& region);

// What a bad access means in the rows of a pitched allocation. Nothing for any other memory.
std::optional<Explanation> explain_past_the_rows(const machine::Region* region, std::int64_t offset,
                                                 std::uint64_t access_bytes);
std::optional<Explanation> explain_unwritten_in_rows(const machine::Region* region, std::int64_t offset,
                                                     std::uint64_t access_bytes);

// Memory on either side whose bounds are known.
struct KnownBuffer {
    std::string name{};
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
    machine::Shape shape{};
    std::uint64_t pitch = 0;
};

// Some memory as the user knows it.
class Buffer {
public:
    // Where the element type is not known, the access's width stands in for it.
    Buffer(Sources& sources, const machine::Place& place, std::uint64_t access_bytes);
    Buffer(Sources& sources, const machine::Region& region, std::uint64_t access_bytes = 1);

    // "tile", or "the buffer" if it has no name.
    std::string name() const;
    // "a[5]", "tile[2][16]", "a[4] to a[7]", "element 5 of the buffer"
    std::string element(std::int64_t offset) const;
    // "1 element", "16 rows of 16 elements", "3 rows and 2 columns", "100 bytes, room for 25 elements of 4
    // bytes"
    std::string size() const;
    std::int64_t elements() const;
    // Of a buffer that is a region.
    KnownBuffer bounds() const {
        return {name(), region_->address, region_->bytes, region_->shape, region_->pitch};
    }
    // The lines that allocated and freed it, where those are the user's.
    std::vector<report::Related> history() const;

private:
    std::string subscript(std::int64_t index) const;

    Sources& sources_;
    const machine::Region* region_;
    machine::Shape shape_;
    std::int64_t bytes_;
    std::int64_t access_bytes_;
    std::int64_t element_bytes_;
};

// Whether a size is no whole number of the values that are accessed, as when its sizeof was forgotten. An
// access wider than a double may be a vector over smaller elements, and says nothing.
inline bool splits_an_element(std::uint64_t bytes, std::uint64_t access_bytes) {
    return access_bytes <= sizeof(double) && bytes % access_bytes != 0;
}

}  // namespace warpbook::simulator::wording
