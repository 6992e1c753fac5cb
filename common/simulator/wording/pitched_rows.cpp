// Bad accesses to a pitched allocation, in terms of its rows and padding.
#include <fmt/format.h>

#include <algorithm>

#include "base/words.hpp"
#include "simulator/wording/buffer.hpp"

namespace warpbook::simulator::wording {
namespace {

using machine::Region;

bool is_pitched(const Region* region, std::int64_t offset) {
    return region && region->pitch != 0 && !region->freed && offset >= 0;
}

std::uint64_t written_at_start_of(const Region& region, std::uint64_t row) {
    const machine::Mark* first = region.marks + row * region.pitch;
    const std::uint64_t length = std::min(region.pitch, region.bytes - row * region.pitch);
    return std::find(first, first + length, machine::unwritten) - first;
}

}  // namespace

std::optional<Explanation> explain_past_the_rows(const Region* region, std::int64_t offset,
                                                 std::uint64_t access_bytes) {
    if (!is_pitched(region, offset)) return std::nullopt;
    const std::uint64_t row = offset / region->pitch;
    const std::string place = fmt::format(" They start {} bytes apart.", grouped(region->pitch));
    const std::uint64_t element = std::max(access_bytes, region->shape.element_bytes);
    if (element == 1)
        return Explanation{"out-of-bounds/past-the-last-row",
                           place +
                               " Check the row against the height. A pitch counts bytes, so add row * pitch "
                               "to a char pointer, never to a pointer to pixels."};
    if (row % element != 0)
        return Explanation{"out-of-bounds/past-the-last-row",
                           place + " Is the row checked against the height?"};
    return Explanation{
        "out-of-bounds/pitch-in-elements",
        place + fmt::format(" A pitch counts bytes, not elements: added to a pointer to {0}-byte elements, "
                            "it goes {0} times too far, and takes row {1} to row {2}. Cast to char* first. "
                            "If you did, check the row against the height.",
                            element, row / element, row)};
}

std::optional<Explanation> explain_unwritten_in_rows(const Region* region, std::int64_t offset,
                                                     std::uint64_t access_bytes) {
    if (region && region->shape.used_elements != 0) {
        const std::string padding = explain_padding(region->shape, offset);
        return padding.empty() ? std::nullopt : std::optional(Explanation{"uninitialized/padding", padding});
    }
    if (!is_pitched(region, offset) || static_cast<std::uint64_t>(offset) >= region->bytes)
        return std::nullopt;
    const std::uint64_t row = offset / region->pitch;
    const std::uint64_t column = offset % region->pitch;
    if (column + access_bytes > region->row_bytes) {
        if (splits_an_element(region->row_bytes, access_bytes)) {
            return Explanation{
                "uninitialized/too-few-bytes",
                fmt::format("A row was allocated with {}, which is no whole number of {}-byte elements. The "
                            "width of a pitched allocation counts bytes: multiply it by sizeof.",
                            counted(region->row_bytes, "byte"), access_bytes)};
        }
        return Explanation{
            "uninitialized/padding",
            fmt::format("That is padding: row {} holds {}, and the next starts {} bytes after its start. "
                        "Stepping from row to row by the width shears the image: row y starts at (char*)base "
                        "+ y * pitch. If it is stepped that way, check the column against the width, and "
                        "that the width was allocated in bytes.",
                        row, counted(region->row_bytes, "byte"), grouped(region->pitch))};
    }
    const std::uint64_t written = written_at_start_of(*region, row);
    if (written > 0 && region->row_bytes == written * std::max(access_bytes, region->shape.element_bytes)) {
        return Explanation{"uninitialized/copy-width-in-elements",
                           fmt::format("Only the first {} of row {} were written, out of {}. The width in "
                                       "cudaMemcpy2D and cudaMemset2D counts bytes, not elements.",
                                       counted(written, "byte"), row, grouped(region->row_bytes))};
    }
    if (written_at_start_of(*region, 0) > region->row_bytes) {
        return Explanation{"uninitialized/padding",
                           fmt::format("That is in row {}. The padding of row 0 was written instead, as if "
                                       "the rows lay end to end, but they hold {} and start {} bytes apart. "
                                       "Use cudaMemcpy2D or cudaMemset2D, with that pitch.",
                                       row, counted(region->row_bytes, "byte"), grouped(region->pitch))};
    }
    return std::nullopt;
}

}  // namespace warpbook::simulator::wording
