// Notes which thread touched which element, for a drawing.
#include <algorithm>
#include <set>

#include "simulator/counters/counters.hpp"
#include "simulator/machine/execution/block.hpp"

namespace warpbook::simulator::counters {
namespace {

using report::Touch;
using report::TouchMap;

constexpr std::size_t most_maps = 8;
constexpr std::size_t most_lines_of_a_map = 6;
constexpr std::int64_t followed_past_the_end = 2048;
constexpr std::int64_t vector_margin = 128;
constexpr std::int64_t widest_window = 160;
constexpr std::int64_t widest_padded_window = 512;  // Holds the least pitch, even in bytes.

TouchMap blank_map(const machine::Region& region, Direction direction, int access_bytes) {
    const machine::Shape& shape = region.shape;
    const std::int64_t unit = shape.element_bytes != 0 ? shape.element_bytes : access_bytes;
    TouchMap map{.buffer = shape.name,
                 .verb = verb_of(direction),
                 .shared = region.is_shared(),
                 .column_major = shape.column_major,
                 .element_bytes = region.pitch % unit == 0 ? unit : 1};
    map.elements = region.bytes / map.element_bytes;
    const std::int64_t used = region.row_bytes / map.element_bytes;
    map.row_elements = region.pitch != 0         ? region.pitch / map.element_bytes
                       : shape.row_elements != 0 ? shape.row_elements
                       : used < map.elements     ? used
                                                 : 0;
    map.used_elements = used != 0 ? std::min(used, map.row_elements) : map.row_elements;
    return map;
}

// All the touches of one kind to one buffer.
class TouchRecorder {
public:
    TouchRecorder(const machine::Region& region, Direction direction, int access_bytes)
        : index_(region.index),
          allocated_at_(region.allocated_at),
          map_(blank_map(region, direction, access_bytes)),
          followed_(std::min(map_.elements + followed_past_the_end, TouchMap::most_followed)) {}

    bool is_for(const machine::Region& region, Direction direction) const {
        return index_ == region.index && map_.shared == region.is_shared() && map_.verb == verb_of(direction);
    }

    void note_site(machine::Site site) { sites_.insert(site); }
    void note_stray() { ++map_.strays; }

    void note(std::int64_t offset, int bytes, std::int64_t thread) {
        if (offset < 0 || offset / map_.element_bytes >= followed_) return;
        const std::int64_t end = std::min((offset + bytes - 1) / map_.element_bytes + 1, followed_);
        if (end > std::ssize(touches_)) touches_.resize(end);
        for (std::int64_t element = offset / map_.element_bytes; element < end; ++element) {
            Touch& touch = touches_[element];
            if (touch.thread < 0) touch.thread = thread;
            touch.by_several = touch.by_several || touch.thread != thread;
        }
    }

    TouchMap close(const wording::FindingContext& context) {
        if (map_.buffer.empty()) map_.buffer = context.sources.name_of_allocation(allocated_at_);
        for (const machine::Site site : sites_) {
            const report::Position line = context.position(site);
            if (map_.lines.size() < most_lines_of_a_map && std::ranges::count(map_.lines, line) == 0)
                map_.lines.push_back(line);
        }
        for (std::int64_t element = 0; element < std::min(std::ssize(touches_), map_.elements); ++element) {
            if (touches_[element].thread < 0) continue;
            ++(map_.is_padding(element) ? map_.touched_padding : map_.touched);
            map_.touched_by_several += touches_[element].by_several ? 1 : 0;
        }
        map_.cells.resize(place_window());
        for (std::int64_t cell = 0; cell < std::ssize(map_.cells); ++cell) {
            const std::int64_t element = map_.element_at(cell);
            if (element < std::ssize(touches_)) map_.cells[cell] = touches_[element];
        }
        return std::move(map_);
    }

private:
    // At the buffer's start, unless the first touch would then be out of sight. Returns its number of cells.
    std::int64_t place_window() {
        const std::int64_t span = std::max({std::min(map_.elements, followed_), std::ssize(touches_), 1L});
        const auto touched = std::ranges::find_if(touches_, [](Touch touch) { return touch.thread >= 0; });
        const std::int64_t first = touched != touches_.end() ? touched - touches_.begin() : 0;
        const auto start = [](std::int64_t wanted, std::int64_t window, std::int64_t all) {
            return wanted < window ? 0 : std::min(wanted, all - window);
        };
        const std::int64_t width = map_.row_elements;
        if (width == 0) {
            map_.columns = std::min(span, TouchMap::most_cells);
            // Of a vector that does not fit, there is no use in showing a long, untouched rest.
            if (span > map_.columns) {
                map_.first_element = first / vector_margin * vector_margin;
                const std::int64_t end = std::min(span, std::ssize(touches_) + vector_margin);
                map_.columns = std::min(map_.columns, end - map_.first_element);
            }
            return map_.columns;
        }
        map_.columns = std::min(width, map_.used_elements < width ? widest_padded_window : widest_window);
        const std::int64_t all_rows = (span + width - 1) / width;
        const std::int64_t rows = std::min(all_rows, TouchMap::most_cells / map_.columns);
        map_.first_element =
            start(first / width, rows, all_rows) * width + start(first % width, map_.columns, width);
        return rows * map_.columns;
    }

    std::uint32_t index_;
    machine::HostStack allocated_at_;
    TouchMap map_;
    std::int64_t followed_;
    std::set<machine::Site> sites_;
    std::vector<Touch> touches_;
};

class TouchMapper final : public LaunchCounter {
public:
    using LaunchCounter::LaunchCounter;

    void accessed(const machine::Access& access) override {
        const machine::Thread first = access.warp->thread(0);
        TouchRecorder* recorder = recorder_for(*access.region, access.direction, access.bytes, first);
        if (!recorder) return;
        recorder->note_site(access.site);
        for (const int lane : machine::Lanes(access.lanes))
            recorder->note((*access.offsets)[lane], access.bytes, in_grid(first) + lane);
    }

    void faulted(const machine::Fault& fault) override {
        if (fault.cause != machine::Fault::Cause::outside || !fault.place || !fault.place->region) return;
        TouchRecorder* recorder =
            recorder_for(*fault.place->region, fault.direction, fault.bytes, fault.thread);
        if (!recorder) return;
        recorder->note_site(fault.site);
        recorder->note_stray();
        recorder->note(fault.place->offset, fault.bytes, in_grid(fault.thread));
    }

    void conclude() override {
        for (TouchRecorder& recorder : recorders_) count_.maps.push_back(recorder.close(context_));
        count_.maps_left_out = left_out_.size();
    }

private:
    std::int64_t in_grid(machine::Thread thread) const {
        return thread.block * machine::volume(context_.launch.configuration.block) + thread.number;
    }

    TouchRecorder* recorder_for(const machine::Region& region, Direction direction, int bytes,
                                machine::Thread thread) {
        if (region.is_shared() && thread.block != 0) return nullptr;
        for (TouchRecorder& recorder : recorders_) {
            if (recorder.is_for(region, direction)) return &recorder;
        }
        if (recorders_.size() < most_maps) return &recorders_.emplace_back(region, direction, bytes);
        left_out_.insert({region.index, region.is_shared(), direction});
        return nullptr;
    }

    std::vector<TouchRecorder> recorders_;
    std::set<std::tuple<std::uint32_t, bool, Direction>> left_out_;
};

}  // namespace

std::unique_ptr<LaunchCounter> map_touches(const wording::FindingContext& context, LaunchCount& count) {
    return std::make_unique<TouchMapper>(context, count);
}

}  // namespace warpbook::simulator::counters
