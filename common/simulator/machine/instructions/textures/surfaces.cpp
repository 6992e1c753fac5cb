// suld and sust.
#include "simulator/machine/instructions/access/targets.hpp"
#include "simulator/machine/instructions/textures/objects.hpp"

namespace warpbook::simulator::machine {
namespace {
namespace surfaces {

enum class Boundary : std::uint8_t { trap, clamp, zero };

struct SurfaceAccess {
    Geometry geometry{};
    Boundary boundary = Boundary::trap;
    std::uint8_t element_bytes = 0;
    std::uint8_t elements = 0;
    bool loads = false;
};

// Nothing for a lane that misses the surface, and may.
std::optional<std::uint64_t> address_on(Warp& warp, const Op& op, const Texture& surface,
                                        const SurfaceAccess& access, int lane) {
    const Row* words = &warp.registers[op.in[1].row];
    const Geometry& geometry = access.geometry;
    const int bytes = access.element_bytes * access.elements;
    std::array<std::int64_t, 3> at{0, 0, geometry.is_layered ? words[0][lane] : 0};
    for (int axis = 0; axis < geometry.dimensions; ++axis)
        at[axis] = static_cast<std::int32_t>(words[axis + (geometry.is_layered ? 1 : 0)][lane]);
    const Image& image = surface.levels.front();
    const std::array last{static_cast<std::int64_t>(image.pitch) / bytes * bytes - bytes,
                          static_cast<std::int64_t>(image.size[1]) - 1,
                          static_cast<std::int64_t>(image.size[2]) - 1};
    std::array<std::int64_t, 3> inside{};
    for (int axis = 0; axis < 3; ++axis)
        inside[axis] = std::max<std::int64_t>(0, std::min(at[axis], last[axis]));
    const bool is_misaligned = at[0] % bytes != 0;
    const bool is_outside = inside != at || last[0] < 0;
    if (is_misaligned || (is_outside && access.boundary == Boundary::trap)) {
        using Kind = TextureMistake::Kind;
        warp.launch.announce(
            &Observer::misused_texture, warp.site(op), warp.thread(lane),
            TextureMistake{is_misaligned ? Kind::misaligned : Kind::outside, &surface, true, at, bytes});
        warp.launch.abandon(is_misaligned ? Outcome::misaligned_address : Outcome::illegal_address);
    }
    if (last[0] < 0 || (is_outside && access.boundary == Boundary::zero)) return std::nullopt;
    return image.row_address(inside[1], inside[2]) + inside[0];
}

// Returns whether a store changed anything.
bool move(Warp& warp, const Op& op, const SurfaceAccess& access, const Target& target, int lane) {
    const int bytes = access.element_bytes;
    bool changed = false;
    for (int element = 0; element < access.elements; ++element) {
        if (access.loads) {
            const Datum datum = read_target(warp, op, target, lane, bytes, element * bytes);
            warp.registers.write(op.out[element].row, lane, 4 * op.out[element].rows(),
                                 datum.narrowed(bytes));
            continue;
        }
        const Operand from{op.in[2].row + element * rows_for(bytes), access.element_bytes};
        const Datum datum = warp.read_with_origin(from, op, lane);
        if (is_computed(datum.worst_mark())) warp.report_undefined(datum.worst_mark(), Use::store, op, lane);
        changed |= write_target(warp, target, lane, bytes, datum, element * bytes);
    }
    return changed;
}

void run_surface_access(Warp& warp, const Op& op, Mask lanes, SurfaceAccess access) {
    for (Mask group = 0; lanes != 0;) {
        const Texture& surface = take_object(warp, op, true, lanes, group);
        PerLane<std::uint64_t> addresses{};
        for (const int lane : Lanes(group)) {
            const auto address = address_on(warp, op, surface, access, lane);
            addresses[lane] = address.value_or(0);
            if (address) continue;
            group &= ~lane_bit(lane);
            for (const Operand& out : op.out) warp.registers.write(out.row, lane, 4 * out.rows(), {});
        }
        Targets targets(warp, op, group, access.loads ? Direction::load : Direction::store,
                        access.element_bytes * access.elements, addresses);
        while (const Target* target = targets.next()) {
            Mask changed = 0;
            for (const int lane : Lanes(target->lanes))
                changed |= move(warp, op, access, *target, lane) ? lane_bit(lane) : 0;
            targets.announce(changed);
        }
    }
}

void decode_surface_access(Decoder& decoder) {
    const bool loads = decoder.name() == "suld";
    const ptx::Type type = decoder.type();
    const auto values = Decoder::elements(decoder.operand(loads ? 0 : 1));
    const SurfaceAccess access{
        take_geometry(decoder),
        decoder.take_enum<Boundary>({"trap", "clamp", "zero"}).value_or(Boundary::trap),
        static_cast<std::uint8_t>(type.bytes()), static_cast<std::uint8_t>(values.size()), loads};
    unsupported_if(!decoder.take("b") || values.size() > Operands::capacity ||
                   !std::has_single_bit(values.size()));
    decoder.take_one_of({"v2", "v4"});
    decoder.take_one_of({"ca", "cg", "cs", "cv", "wb", "wt"});
    Operands in = handle_and_coordinates(decoder, decoder.operand(loads ? 1 : 0), word_type);
    Operands out;
    if (loads) {
        for (const ptx::Operand& value : values) out.push_back(decoder.destination(value, type));
    } else {
        std::vector<Operand> data;
        for (const ptx::Operand& value : values) data.push_back(decoder.source(value, type));
        in.push_back(decoder.side_by_side(data));
    }
    decoder.emit(with_data<run_surface_access>(access), Propagation::by_handler, out, in);
}

const Family surface_family = {{"suld", decode_surface_access}, {"sust", decode_surface_access}};

}  // namespace surfaces
}  // namespace
}  // namespace warpbook::simulator::machine
