#include "simulator/wording/buffer.hpp"

#include <fmt/format.h>

#include "base/words.hpp"

namespace warpbook::simulator::wording {
namespace {

std::int64_t rounded_down(std::int64_t number, std::int64_t divisor) {
    return number / divisor - (number % divisor < 0 ? 1 : 0);
}

// What lies in one piece in memory.
const char* line_noun(const machine::Shape& shape) {
    return shape.column_major ? "column" : "row";
}

bool is_padding(const machine::Shape& shape, std::int64_t index) {
    return shape.used_elements != 0 && index >= 0 &&
           static_cast<std::uint64_t>(index) % shape.row_elements >= shape.used_elements;
}

std::string matrix_size(const machine::Shape& shape, std::uint64_t bytes, bool column_major) {
    const std::uint64_t lines = bytes / shape.element_bytes / shape.row_elements;
    return fmt::format("{} and {}", counted(column_major ? shape.used_elements : lines, "row"),
                       counted(column_major ? lines : shape.used_elements, "column"));
}

}  // namespace

std::string explain_matrix(const machine::Shape& shape, std::uint64_t bytes) {
    if (shape.used_elements == 0) return {};
    const std::string in_columns = fmt::format("{}, with a leading dimension of {}",
                                               matrix_size(shape, bytes, true), shape.row_elements);
    if (shape.column_major) return fmt::format("{} is stored as {}.", shape.name, in_columns);
    return fmt::format("{} is row-major and has {}. Read as column-major, that is {}.", shape.name,
                       matrix_size(shape, bytes, false), in_columns);
}

std::string explain_padding(const machine::Shape& shape, std::int64_t offset) {
    if (shape.used_elements == 0 || !is_padding(shape, rounded_down(offset, shape.element_bytes))) return {};
    return fmt::format(
        "A {0} of {1} has {2}, but the next one starts {3} elements after it: that is the leading dimension "
        "of {1}. Use it, and not the number of {4}s, to step from {0} to {0}.",
        line_noun(shape), shape.name, counted(shape.used_elements, "element"), shape.row_elements,
        shape.column_major ? "row" : "column");
}

std::string explain_clobbered(Sources& sources, const machine::Region* region, std::int64_t offset,
                              const report::Position& seen_from) {
    if (!region || !region->scratch_use.covers(offset)) return {};
    return fmt::format("{}, at {}, overwrites its input while it works. Keep a copy if you need that again.",
                       region->scratch_use.routine,
                       line_name(sources.position(region->scratch_use.called_at), seen_from));
}

std::string_view explain_async_free(const machine::Region& region) {
    return region.freed_in_stream ? "\ncudaFreeAsync takes its turn in a stream like a kernel, so it must be "
                                    "issued after the last work that uses the memory."
                                  : "";
}

Buffer::Buffer(Sources& sources, const machine::Place& place, std::uint64_t access_bytes)
    : sources_(sources),
      region_(place.region),
      shape_(place.shape),
      bytes_(static_cast<std::int64_t>(place.bytes)),
      access_bytes_(static_cast<std::int64_t>(access_bytes)),
      element_bytes_(
          static_cast<std::int64_t>(shape_.element_bytes != 0 ? shape_.element_bytes : access_bytes)) {
    if (shape_.name.empty() && region_) shape_.name = sources.name_of_allocation(region_->allocated_at);
}

Buffer::Buffer(Sources& sources, const machine::Region& region, std::uint64_t access_bytes)
    : Buffer(sources, {region.space(), &region, region.shape, region.bytes}, access_bytes) {}

std::string Buffer::name() const {
    return shape_.name.empty() ? "the buffer" : shape_.name;
}

std::string Buffer::element(std::int64_t offset) const {
    if (region_ && region_->pitch != 0 && offset >= 0) {
        const auto pitch = static_cast<std::int64_t>(region_->pitch);
        return fmt::format("row {}, {} {} of {}", offset / pitch, element_bytes_ == 1 ? "byte" : "column",
                           offset % pitch / element_bytes_, name());
    }
    const std::int64_t first = rounded_down(offset, element_bytes_);
    const std::int64_t last = rounded_down(offset + access_bytes_ - 1, element_bytes_);
    if (!shape_.is_array && first == 0) return name();
    if (shape_.name.empty()) return fmt::format("element {} of the buffer", first);
    if (last > first && access_bytes_ > element_bytes_) return subscript(first) + " to " + subscript(last);
    const auto width = static_cast<std::int64_t>(shape_.row_elements);
    if (width == 0 || shape_.indexed_by_row || first < 0) return subscript(first);
    const std::int64_t line = first / width;
    if (is_padding(shape_, first) && offset < bytes_)
        return fmt::format("{} (the padding after {} {})", subscript(first), line_noun(shape_), line);
    return fmt::format("{} (row {}, column {})", subscript(first), shape_.column_major ? first % width : line,
                       shape_.column_major ? line : first % width);
}

std::string Buffer::size() const {
    if (region_ && region_->pitch != 0) {
        return fmt::format("{} of {}", counted((bytes_ + region_->pitch - 1) / region_->pitch, "row"),
                           counted(region_->row_bytes, "byte"));
    }
    if (shape_.element_bytes == 0 || bytes_ % element_bytes_ != 0) {
        if (element_bytes_ == 1) return counted(bytes_, "byte");
        return fmt::format("{}, room for {} of {} bytes", counted(bytes_, "byte"),
                           counted(elements(), "element"), element_bytes_);
    }
    const auto width = static_cast<std::int64_t>(shape_.row_elements);
    if (width == 0) return counted(elements(), "element");
    if (shape_.used_elements != 0) return matrix_size(shape_, bytes_, shape_.column_major);
    return fmt::format("{} of {}", counted(elements() / width, "row"), counted(width, "element"));
}

std::int64_t Buffer::elements() const {
    return bytes_ / element_bytes_;
}

std::vector<report::Related> Buffer::history() const {
    std::vector<report::Related> lines;
    if (!region_) return lines;
    lines.push_back({sources_.position(region_->allocated_at), "allocated here"});
    lines.push_back({sources_.position(region_->freed_at), "freed here"});
    std::erase_if(lines, [](const report::Related& line) { return line.where.line == 0; });
    return lines;
}

std::string Buffer::subscript(std::int64_t index) const {
    if (!shape_.indexed_by_row || shape_.row_elements == 0) return fmt::format("{}[{}]", name(), index);
    const auto width = static_cast<std::int64_t>(shape_.row_elements);
    // Just before the array, a column of -1 is likelier than the last column of row -1.
    return fmt::format("{}[{}][{}]", name(), index / width, index % width);
}

}  // namespace warpbook::simulator::wording
