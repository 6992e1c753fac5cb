// tex and tld4.
#include <cmath>

#include "simulator/machine/instructions/access/targets.hpp"
#include "simulator/machine/instructions/textures/filtering.hpp"
#include "simulator/machine/instructions/textures/objects.hpp"

namespace warpbook::simulator::machine {
namespace {
namespace fetches {

// What follows the four coordinates.
enum class Detail : std::uint8_t { base, level, gradients };

struct Fetch {
    Geometry geometry{};
    Detail detail = Detail::base;
    bool by_index = false;
    bool gives_reals = false;
    std::int8_t gathered_channel = -1;
};

Lookup lookup_of(const Texture& texture, const Fetch& fetch, const Row* words, int lane) {
    const auto real = [&](int word) { return std::bit_cast<float>(words[word][lane]); };
    const Geometry& geometry = fetch.geometry;
    Lookup lookup{.layer = geometry.is_layered ? words[0][lane] : 0,
                  .is_volume = geometry.dimensions == 3 && !geometry.is_cube};
    for (int axis = 0; axis < geometry.dimensions; ++axis)
        lookup.at[axis] = real(axis + (geometry.is_layered ? 1 : 0));
    if (fetch.detail == Detail::level) lookup.level = real(4);
    if (fetch.detail != Detail::gradients) return lookup;
    const auto texels_along = [&](int first) {
        const auto step = [&](int axis) {
            return axis < geometry.dimensions
                       ? real(first + axis) * static_cast<float>(texture.levels.front().size[axis])
                       : 0;
        };
        return std::hypot(step(0), step(1), step(2));
    };
    lookup.level = std::log2(std::max(texels_along(4), texels_along(8)));
    return lookup;
}

// An index past either end gives zeros.
Taps taps_of(const Texture& texture, const Fetch& fetch, const Row* words, int lane) {
    if (fetch.gathered_channel >= 0) return corners_for(texture, lookup_of(texture, fetch, words, lane));
    if (!fetch.by_index) return taps_for(texture, lookup_of(texture, fetch, words, lane));
    const Image& image = texture.levels.front();
    Taps taps;
    if (words[0][lane] < image.size[0])
        taps.add({image.address + std::uint64_t{words[0][lane]} * texture.format.bytes(), 1});
    return taps;
}

// One lane's four results, as its texels arrive.
struct Blend {
    void add(const Texture& texture, int result, double weight, Datum channel) {
        bits[result] = channel_bits(texture, channel.value);
        if (weight != 1) sums[result] += weight * channel_value(texture, channel.value);
        if (channel.worst_mark() != defined) marks[result] = as_computed(channel.worst_mark());
    }

    void add_border(const Texture& texture, int result, double weight, int channel) {
        bits[result] = std::bit_cast<std::uint32_t>(texture.border[channel]);
        sums[result] += weight * texture.border[channel];
    }

    std::array<std::uint32_t, 4> bits{};  // Of the last texel.
    std::array<double, 4> sums{};
    std::array<Mark, 4> marks{defined, defined, defined, defined};
};

bool fits(Warp& warp, const Op& op, const Texture& texture, const Fetch& fetch, Mask lanes) {
    const bool has_shape = texture.is_indexed == fetch.by_index &&
                           texture.is_layered == fetch.geometry.is_layered &&
                           texture.is_cube == fetch.geometry.is_cube;
    if (has_shape && texture.gives_reals() == fetch.gives_reals) return true;
    using Kind = TextureMistake::Kind;
    warp.launch.announce_suspicion(
        &Observer::misused_texture, warp.site(op), warp.thread(first_lane(lanes)),
        TextureMistake{has_shape ? Kind::wrong_type : Kind::wrong_shape, &texture});
    return has_shape;
}

void fetch_from(Warp& warp, const Op& op, const Texture& texture, const Fetch& fetch, Mask lanes) {
    const TexelFormat& format = texture.format;
    const bool gathers = fetch.gathered_channel >= 0;
    PerLane<Taps> taps;
    PerLane<Blend> blends;
    for (const int lane : Lanes(fits(warp, op, texture, fetch, lanes) ? lanes : 0))
        taps[lane] = taps_of(texture, fetch, &warp.registers[op.in[1].row], lane);
    for (int tap = 0;; ++tap) {
        const Mask wanting = lanes_where([&](int lane) { return tap < taps[lane].size(); });
        if (wanting == 0) break;
        const auto for_each_channel = [&](auto visit) {
            for (int channel = 0; channel < format.channels; ++channel) {
                if (!gathers || channel == fetch.gathered_channel) visit(channel, gathers ? tap : channel);
            }
        };
        PerLane<std::uint64_t> addresses{};
        Mask inside = 0;
        for (const int lane : Lanes(wanting)) {
            const Tap& one = taps[lane][tap];
            addresses[lane] = one.address.value_or(0);
            inside |= one.address ? lane_bit(lane) : 0;
            if (!one.address)
                for_each_channel([&](int channel, int result) {
                    blends[lane].add_border(texture, result, one.weight, channel);
                });
        }
        Targets targets(warp, op, inside, Direction::load, format.bytes(), addresses);
        while (const Target* target = targets.next()) {
            for (const int lane : Lanes(target->lanes)) {
                for_each_channel([&](int channel, int result) {
                    blends[lane].add(texture, result, taps[lane][tap].weight,
                                     read_target(warp, op, *target, lane, format.channel_bytes,
                                                 channel * format.channel_bytes));
                });
            }
            targets.announce();
        }
    }
    for (const int lane : Lanes(lanes)) {
        const Blend& blend = blends[lane];
        const bool is_blend = !gathers && taps[lane].size() > 1 && texture.gives_reals();
        for (int result = 0; result < op.out.size(); ++result) {
            warp.registers.write(op.out[result].row, lane, 4,
                                 {is_blend ? blended_bits(texture, blend.sums[result]) : blend.bits[result],
                                  repeated(blend.marks[result])});
        }
    }
}

void run_fetch(Warp& warp, const Op& op, Mask lanes, Fetch fetch) {
    for (Mask group = 0; lanes != 0;) {
        const Texture& texture = take_object(warp, op, false, lanes, group);
        fetch_from(warp, op, texture, fetch, group);
    }
}

void decode_fetch(Decoder& decoder) {
    const ptx::Type coordinate_type = decoder.type(1);
    const Fetch fetch{take_geometry(decoder),
                      decoder.take_enum<Detail>({"base", "level", "grad"}).value_or(Detail::base),
                      !coordinate_type.is_floating(), decoder.type().is_floating(),
                      static_cast<std::int8_t>(decoder.take_one_of({"r", "g", "b", "a"}).value_or(-1))};
    const auto results = Decoder::elements(decoder.operand(0));
    const std::size_t details = static_cast<std::size_t>(fetch.detail);
    // Offsets, comparisons of depth and sparse textures have further operands.
    unsupported_if(!decoder.take("v4") || decoder.type().bits != 32 || results.size() != 4 ||
                   decoder.operand_count() != 2 + details ||
                   (fetch.by_index && (fetch.geometry.dimensions != 1 || fetch.geometry.is_layered)));
    std::vector<Operand> more;
    for (std::size_t i = 0; i < details; ++i) {
        for (const ptx::Operand& item : Decoder::elements(decoder.operand(2 + i)))
            more.push_back(decoder.source(item, coordinate_type));
        more.resize(4 * (i + 1), decoder.constant(0, word_type));
    }
    const Operands in = handle_and_coordinates(decoder, decoder.operand(1), coordinate_type, more);
    Operands out;
    for (const ptx::Operand& result : results) out.push_back(decoder.destination(result, decoder.type()));
    decoder.emit(with_data<run_fetch>(fetch), Propagation::by_handler, out, in);
}

const Family fetch_family = {{"tex", decode_fetch}, {"tld4", decode_fetch}};

}  // namespace fetches
}  // namespace
}  // namespace warpbook::simulator::machine
