// The phrases that findings share: threads and memory, named as the source names them.
#pragma once

#include <string>
#include <vector>

#include "simulator/machine/launch.hpp"
#include "simulator/wording/sources.hpp"

namespace warpbook::simulator::detectors {

std::string capitalized(std::string text);

// "5", "(3, 4)" or "(3, 4, 1)", by how many dimensions the extent has.
std::string index_in(std::uint64_t number, const machine::Extent& extent);
// "256" or "16 × 16"
std::string dimensions(const machine::Extent& extent);
// "thread (3, 4) of block 2"
std::string thread_name(machine::Thread thread, const machine::Extent& grid, const machine::Extent& block);
// "warp 1 of block 2"
std::string warp_name(machine::Thread thread, const machine::Extent& grid);
// "lane 3", "lanes 0-15, 20"
std::string lane_list(machine::Mask lanes);
// "line 7", or "line 7 of util.cuh" as seen from another file.
std::string line_name(const report::Position& line, const report::Position& seen_from);

// A sentence on the rows and columns of a matrix with a leading dimension, for a call that took it for
// another size. Empty for other memory.
std::string explain_matrix(const machine::Shape& shape, std::uint64_t bytes);

// Why the byte at this offset is padding, in a matrix with a leading dimension. Empty if it is not.
std::string explain_padding(const machine::Shape& shape, std::int64_t offset);

// Why the byte at this offset has lost its value, if a library's routine is to blame. Else empty.
std::string explain_ruin(Sources& sources, const machine::Region* region, std::int64_t offset,
                         const report::Position& seen_from);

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

}  // namespace warpbook::simulator::detectors
