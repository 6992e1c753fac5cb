#include "simulator/tracing/arrays.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "simulator/machine/execution/warp.hpp"
#include "simulator/machine/memory/addresses.hpp"

namespace warpbook::simulator::tracing {
namespace {

constexpr std::size_t most_parts_of_an_element = Trace::most_cells;
constexpr std::size_t most_global_arrays = 200;

std::vector<Part> parts_of_element(const ptx::SourceType& element) {
    try {
        return parts_of(element, most_parts_of_an_element);
    } catch (const ptx::ParseError&) {
        return {};
    }
}

}  // namespace

// Those whose type is known are there from the start, so that they can be seen to fill.
Arrays::Arrays(const wording::FindingContext& context, StepLog& log) : context_(context), log_(log) {
    const auto& arrays = context.launch.program.shared_arrays();
    for (std::uint32_t slot = 1; slot < arrays.size(); ++slot) {
        if (!parts_of_element(arrays[slot].element).empty()) shared_array(slot, {});
    }
}

std::int64_t Arrays::Array::cell_at(std::int64_t offset) const {
    const std::int64_t element = offset / element_bytes - (offset % element_bytes < 0 ? 1 : 0);
    const auto after = std::ranges::upper_bound(parts, offset - element * element_bytes, {},
                                                [](const Part& part) -> std::int64_t { return part.offset; });
    return element * std::ssize(parts) + std::max<std::int64_t>(after - parts.begin() - 1, 0);
}

Arrays::Array Arrays::add_array(Trace::Track track, const machine::Shape& shape, std::uint64_t bytes,
                                Array array) {
    const auto elements = static_cast<std::int64_t>(bytes) / array.element_bytes;
    const auto width = static_cast<std::int64_t>(shape.row_elements);
    track.cells = elements * std::ssize(array.parts);
    if (shape.indexed_by_row && width > 0 && std::cmp_equal(shape.element_bytes, array.element_bytes)) {
        track.extents = {elements / width, width};
    } else if (track.extents.empty() && (shape.is_array || elements != 1)) {
        track.extents = {elements};
    }
    for (const Part& part : array.parts) track.members.push_back(part.path);
    array.track = log_.add_track(std::move(track));
    return array;
}

const Arrays::Array& Arrays::shared_array(std::uint32_t slot, Scalar moved) {
    if (const auto known = shared_.find(slot); known != shared_.end()) return known->second;
    const machine::SharedArray& declared = context_.launch.program.shared_arrays()[slot];
    const bool is_dynamic = slot == 0;
    Trace::Track track{Trace::Track::Kind::shared_array, declared.shape.name};
    Array array{.parts = parts_of_element(declared.element), .is_declared = !is_dynamic};
    // Dynamic shared memory is often declared as bytes, and used as something else.
    if (array.parts.empty() || (is_dynamic && declared.element.bytes() == 1)) {
        array = {.element_bytes = moved.bytes, .parts = {{.scalar = moved}}};
        if (declared.element.bytes() != moved.bytes)
            track.name = "(" + track.name + " in " + std::to_string(moved.bytes) + "-byte words)";
    } else {
        array.element_bytes = static_cast<std::int64_t>(declared.element.bytes());
        if (!is_dynamic) track.extents.assign(declared.extents.begin(), declared.extents.end());
    }
    const std::uint64_t bytes =
        is_dynamic ? context_.launch.configuration.dynamic_shared_bytes : declared.bytes;
    return shared_[slot] = add_array(std::move(track), declared.shape, bytes, std::move(array));
}

const Arrays::Array& Arrays::global_array(const machine::Region& region, Scalar moved) {
    if (const auto known = global_.find(&region); known != global_.end()) return known->second;
    const std::uint64_t element_bytes =
        region.shape.element_bytes != 0 ? region.shape.element_bytes : moved.bytes;
    return global_[&region] = add_array(
               {Trace::Track::Kind::global_array, name_of(region, context_.sources)}, region.shape,
               region.bytes, {.element_bytes = static_cast<std::int64_t>(element_bytes), .parts = {{}}});
}

Scalar Arrays::moved_at(machine::Site site, int bytes) const {
    const machine::Frame& frame = context_.launch.program.frame_of(site);
    const machine::Function& function = *frame.function;
    const std::string_view opcode = function.opcodes[function.code[site - frame.first_site].instruction];
    return scalar_moved_by(opcode).value_or(
        Scalar{Scalar::Kind::unsigned_, static_cast<std::uint8_t>(bytes > 8 ? 4 : bytes)});
}

void Arrays::read_cells(const Array& array, const machine::Region& region, std::int64_t offset, int bytes,
                        Scalar moved) {
    const std::int64_t last =
        std::min<std::int64_t>(array.cell_at(offset + bytes - 1), Trace::most_cells - 1);
    for (std::int64_t cell = array.cell_at(offset); cell <= last; ++cell) {
        const Part& part = array.parts[cell % array.parts.size()];
        const std::uint64_t at = cell / std::ssize(array.parts) * array.element_bytes + part.offset;
        if (at + part.scalar.bytes > region.bytes) return;
        // One dynamic array may be carved into several, of different types.
        const bool is_retyped = !array.is_declared && array.parts.size() == 1 &&
                                moved.bytes == part.scalar.bytes && moved.kind != Scalar::Kind::unsigned_ &&
                                moved.is_floating() != part.scalar.is_floating();
        machine::Datum datum;
        std::memcpy(&datum.value, region.data + at, part.scalar.bytes);
        std::memcpy(&datum.marks, region.marks + at, part.scalar.bytes);
        log_.set(array.track, static_cast<int>(cell), Value::of(datum, is_retyped ? moved : part.scalar));
    }
}

std::optional<Trace::Access> Arrays::note(const machine::Access& access) {
    const machine::Region& region = *access.region;
    const bool is_librarys = region.is_shared() ? region.assumed_written
                                                : region.address == context_.launch.grid_barrier_address();
    if (is_librarys ||
        (!region.is_shared() && global_.size() >= most_global_arrays && !global_.contains(&region)))
        return std::nullopt;
    const Scalar moved = moved_at(access.site, access.bytes);
    const Array& array = region.is_shared() ? shared_array(region.index, moved) : global_array(region, moved);
    Trace::Access noted{.track = array.track, .verb = verb_of(access.direction), .lanes = access.lanes};
    for (const int lane : machine::Lanes(access.lanes)) {
        const auto offset = static_cast<std::int64_t>((*access.offsets)[lane]);
        noted.cells.push_back(array.cell_at(offset));
        noted.cells_each =
            static_cast<int>(array.cell_at(offset + access.bytes - 1) - noted.cells.back()) + 1;
        if (region.is_shared() && access.direction != Direction::load)
            read_cells(array, region, offset, access.bytes, moved);
    }
    log_.add(noted);
    return noted;
}

void Arrays::note(const machine::Fault& fault) {
    if (!fault.place || fault.place->space == Space::local) return;
    const Scalar moved = moved_at(fault.site, std::max(fault.bytes, 1));
    const std::uint32_t slot = machine::addresses::shared_slot(fault.address);
    const bool is_shared = fault.place->space == Space::shared;
    if (is_shared ? slot >= context_.launch.program.shared_arrays().size() : !fault.place->region) return;
    const Array& array = is_shared ? shared_array(slot, moved) : global_array(*fault.place->region, moved);
    const Trace::Access noted{
        array.track, verb_of(fault.direction),
        true,        machine::lane_bit(static_cast<int>(fault.thread.number % machine::warp_size)),
        1,           {array.cell_at(fault.place->offset)}};
    // The lanes of one instruction fault one by one, in rising order.
    std::vector<Trace::Access>& earlier = log_.latest()->accesses;
    if (earlier.empty() || !earlier.back().failed || earlier.back().track != noted.track ||
        earlier.back().verb != noted.verb || earlier.back().lanes >= noted.lanes)
        return log_.add(noted);
    earlier.back().lanes |= noted.lanes;
    earlier.back().cells.push_back(noted.cells.front());
}

}  // namespace warpbook::simulator::tracing
