#include "simulator/machine/instructions/hopper/transfer.hpp"

#include "simulator/machine/instructions/access/targets.hpp"

namespace warpbook::simulator::machine {
namespace {

using Mistaken = EngineMistake::Kind;

constexpr int tile_alignment = 128;
constexpr int datum_bytes = 8;

}  // namespace

std::pair<Region*, std::uint64_t> shared_bytes_at(Warp& warp, const Op& op, int lane, std::uint32_t address,
                                                  std::uint32_t bytes, int alignment) {
    const std::uint64_t generic = addresses::shared_window + address;
    const auto [region, start] = warp.block.shared_in_cluster(generic);
    if (!region) {
        refuse_absent_block(warp, op, lane, generic);
        refuse(warp, op, lane, {Mistaken::not_shared});
    }
    const auto offset = static_cast<std::int64_t>(generic - start);
    if (!region->holds(region->address + offset, bytes))
        refuse(warp, op, lane, {Mistaken::tile_beyond_array, region, offset, bytes});
    if (address % alignment != 0)
        refuse(warp, op, lane, {Mistaken::misaligned_tile, region, offset, alignment});
    return {region, offset};
}

Transfer::Transfer(Warp& warp, const Op& op, int lane, std::uint64_t address, std::uint32_t bytes)
    : warp_(warp), op_(op), lane_(lane), array_(address), counted_bytes_(bytes) {
    if (bytes % chunk_bytes != 0 ||
        std::cmp_greater(bytes, warp.launch.device.model().shared_bytes_per_multiprocessor))
        refuse(warp, op, lane, {Mistaken::odd_size, nullptr, bytes});
    if (address % chunk_bytes != 0) refuse(warp, op, lane, {Mistaken::misaligned_array});
    for (std::uint32_t place = 0; place < bytes; place += chunk_bytes) chunks_.add(address + place, place);
    places_ = chunks_.places;
    data_.resize(bytes);
    marks_.assign(bytes, defined);
}

Transfer::Transfer(Warp& warp, const Op& op, int lane, const TensorMap& map, const Corner& corner,
                   Direction direction)
    : warp_(warp),
      op_(op),
      lane_(lane),
      swizzle_bytes_(map.swizzle_bytes),
      writes_whole_chunks_(direction == Direction::store),
      array_(map.address),
      elements_{static_cast<int>(map.strides[0])} {
    if (const std::int64_t start = corner[0] * elements_.bytes; start % chunk_bytes != 0)
        refuse(warp, op, lane, {Mistaken::misaligned_corner, nullptr, start});
    const std::uint32_t row_bytes = map.box[0] * elements_.bytes;
    // A row that is shorter than the swizzle's span is padded to it.
    const std::uint32_t pitch = std::max<std::uint32_t>(row_bytes, swizzle_bytes_);
    std::uint32_t place = 0;
    Corner first = corner;
    for (int axis = 0; axis < map.axes; place += pitch) {
        add_row(map, first, place, row_bytes);
        for (axis = 1; axis < map.axes; ++axis) {
            first[axis] += map.steps[axis];
            if (first[axis] < corner[axis] + map.box[axis]) break;
            first[axis] = corner[axis];
        }
    }
    data_.resize(place);
    marks_.assign(place, defined);
    for (std::uint32_t at = 0; map.fill != 0 && at < place; at += datum_bytes)
        put(at, datum_bytes, {map.fill});
}

void Transfer::add_row(const TensorMap& map, const Corner& first, std::uint32_t place,
                       std::uint32_t row_bytes) {
    counted_bytes_ += row_bytes;
    bool is_inside = true;
    std::uint64_t row = map.address;
    for (int axis = 1; axis < map.axes; ++axis) {
        is_inside = is_inside && static_cast<std::uint64_t>(first[axis]) < map.sizes[axis];
        row += first[axis] * map.strides[axis];
    }
    const auto length = static_cast<std::int64_t>(is_inside ? map.sizes[0] * elements_.bytes : 0);
    for (std::uint32_t at = 0; at < row_bytes; at += chunk_bytes) {
        places_.push_back(place + at);
        const std::int64_t start = first[0] * elements_.bytes + at;
        if (start < 0) continue;
        if (start + (writes_whole_chunks_ ? 1 : chunk_bytes) <= length) {
            chunks_.add(row + start, place + at);
            continue;
        }
        for (int part = 0; start + part < length; part += elements_.bytes)
            elements_.add(row + start + part, place + at + part);
    }
}

Datum Transfer::get(std::uint32_t place, int bytes) const {
    Datum datum;
    std::memcpy(&datum.value, &data_[place], bytes);
    std::memcpy(&datum.marks, &marks_[place], bytes);
    return datum;
}

void Transfer::put(std::uint32_t place, int bytes, Datum datum) {
    std::memcpy(&data_[place], &datum.value, bytes);
    std::memcpy(&marks_[place], &datum.marks, bytes);
}

void Transfer::require_in_array(const Pieces& pieces, Direction direction) const {
    const Region* array = warp_.launch.device.memory.near(array_);
    for (const std::uint64_t address : pieces.addresses) {
        if (array && array->holds(address, pieces.bytes)) continue;
        if (array && !array->freed && swizzle_bytes_ != 0)
            refuse(warp_, op_, lane_,
                   {Mistaken::map_beyond_array, array, static_cast<std::int64_t>(address - array->address)});
        const Fault::Cause cause = !array         ? Fault::Cause::unmapped
                                   : array->freed ? Fault::Cause::freed
                                                  : Fault::Cause::outside;
        raise_fault(warp_, op_, lane_, cause, direction, address, pieces.bytes);
        warp_.launch.abandon(Outcome::illegal_address);
    }
}

void Transfer::move(const Pieces& pieces, Direction direction) {
    require_in_array(pieces, direction);
    const int width = std::min(pieces.bytes, datum_bytes);
    for (std::size_t first = 0; first < pieces.addresses.size(); first += warp_size) {
        const std::size_t count = std::min<std::size_t>(warp_size, pieces.addresses.size() - first);
        PerLane<std::uint64_t> addresses{};
        std::copy_n(&pieces.addresses[first], count, addresses.begin());
        Targets targets(warp_, op_, all_lanes >> (warp_size - count), direction, pieces.bytes, addresses);
        targets.set_issuer(lane_);
        while (const Target* target = targets.next()) {
            Mask changed = 0;
            for (const int piece : Lanes(target->lanes)) {
                for (int at = 0; at < pieces.bytes; at += width) {
                    const std::uint32_t place = pieces.places[first + piece] + at;
                    if (direction == Direction::load) {
                        put(place, width,
                            read_region(warp_, op_, *target->region, target->offsets[piece] + at, lane_,
                                        width));
                        continue;
                    }
                    const Datum datum = get(place, width);
                    if (is_computed(datum.worst_mark()))
                        warp_.report_undefined(datum.worst_mark(), Use::store, op_, lane_);
                    if (write_target(warp_, *target, piece, width, datum, at)) changed |= lane_bit(piece);
                }
            }
            targets.announce(changed);
        }
        warp_.add_instructions(count);
    }
}

void Transfer::move_global(Direction direction) {
    move(chunks_, direction);
    move(elements_, direction);
}

void Transfer::move_shared(Direction direction, std::uint32_t address, SharedPlace barrier) {
    const auto [region, start] = shared_bytes_at(warp_, op_, lane_, address, data_.size(),
                                                 swizzle_bytes_ != 0 ? tile_alignment : chunk_bytes);
    std::vector<std::uint32_t> offsets;
    offsets.reserve(places_.size());
    for (const std::uint32_t place : places_) {
        const std::uint32_t offset =
            start + swizzled(address + place, std::max(swizzle_bytes_, chunk_bytes)) - address;
        offsets.push_back(offset);
        if (direction == Direction::store) {
            std::memcpy(region->data + offset, &data_[place], chunk_bytes);
            std::memcpy(region->marks + offset, &marks_[place], chunk_bytes);
            continue;
        }
        for (int at = 0; at < chunk_bytes; at += datum_bytes)
            put(place + at, datum_bytes, read_region(warp_, op_, *region, offset + at, lane_, datum_bytes));
    }
    warp_.launch.announce(&Observer::engine_accessed,
                          EngineAccess{&warp_, warp_.site(op_), lane_, Engine::copier, direction, region,
                                       offsets, swizzle_bytes_, barrier});
}

}  // namespace warpbook::simulator::machine
