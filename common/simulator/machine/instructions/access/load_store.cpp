// Loads, stores and fences.
#include <cstring>

#include "simulator/machine/instructions/access/targets.hpp"
#include "simulator/machine/instructions/families.hpp"
#include "simulator/machine/instructions/lanewise.hpp"

namespace warpbook::simulator::machine {
namespace {

template <class T>
T fetch(const std::uint8_t* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <class T>
constexpr auto defined_marks = static_cast<T>(repeated(defined));

// A local variable that all lanes address alike is a run of whole rows, and moves as a register does.
std::optional<RowId> whole_rows(const Target& target, int bytes) {
    const std::uint64_t offset = target.offsets[0];
    const bool alike =
        bytes >= 4 && lanes_where([&](int lane) { return target.offsets[lane] != offset; }) == 0;
    return alike ? std::optional(target.rows + offset / 4) : std::nullopt;
}

void load_each(Warp& warp, const Op& op, const Target& target, int element) {
    const Operand& to = op.out[element];
    for (const int lane : Lanes(target.lanes)) {
        const Datum datum = read_target(warp, op, target, lane, to.bytes, element * to.bytes);
        warp.registers.write(to.row, lane, 4 * to.rows(), datum.narrowed(to.bytes, to.is_signed));
    }
}

void load_local(Warp& warp, const Op& op, const Target& target) {
    const auto rows = whole_rows(target, op.out[0].bytes);
    for (int element = 0; element < op.out.size(); ++element) {
        const Operand& to = op.out[element];
        const RowId from = rows.value_or(RowId{}) + element * to.rows();
        if (rows && (warp.registers.undefined(from, to.rows()) & target.lanes) == 0) {
            warp.registers.copy(to.row, from, to.rows(), target.lanes);
        } else {
            load_each(warp, op, target, element);
        }
    }
}

template <class T>
void load_region(Warp& warp, const Op& op, const Target& target, auto offset_of) {
    for (int element = 0; element < op.out.size(); ++element) {
        const std::uint8_t* data = target.region->data + element * sizeof(T);
        const Mark* marks = target.region->marks + element * sizeof(T);
        T undefined_marks = 0;
        for (int lane = 0; lane < warp_size; ++lane)
            undefined_marks |= fetch<T>(marks + offset_of(lane)) ^ defined_marks<T>;
        if (undefined_marks != 0) {
            load_each(warp, op, target, element);
            continue;
        }
        const Operand& to = op.out[element];
        set_lanes(warp.registers, to.row, target.lanes,
                  [&](int lane) { return fetch<T>(data + offset_of(lane)); });
        warp.registers.define(to.row, to.rows(), target.lanes);
    }
}

template <class T>
void run_load(Warp& warp, const Op& op, Mask lanes) {
    Targets targets(warp, op, lanes, Direction::load, op.out.size() * sizeof(T));
    while (const Target* target = targets.next()) {
        if (target->region && target->is_dense && op.out.size() == 1) {
            load_region<T>(warp, op, *target,
                           [first = target->offsets[0]](int lane) { return first + lane * sizeof(T); });
        } else if (target->region) {
            load_region<T>(warp, op, *target, [target](int lane) { return target->offsets[lane]; });
        } else {
            load_local(warp, op, *target);
        }
        targets.announce();
    }
}

// Copying an undefined value is legal, as with a struct's padding. Storing what was computed from one in
// global memory is not.
Mask store_each(Warp& warp, const Op& op, const Target& target, int element) {
    const Operand& from = op.in[element];
    const bool is_global = target.region && !target.region->is_shared();
    Mask changed = 0;
    for (const int lane : Lanes(target.lanes)) {
        const Datum datum = warp.read_with_origin(from, op, lane);
        if (is_global && is_computed(datum.worst_mark()))
            warp.report_undefined(datum.worst_mark(), Use::store, op, lane);
        if (write_target(warp, target, lane, from.bytes, datum, element * from.bytes))
            changed |= lane_bit(lane);
    }
    return changed;
}

void store_local(Warp& warp, const Op& op, const Target& target) {
    const auto rows = whole_rows(target, op.in[0].bytes);
    for (int element = 0; element < op.in.size(); ++element) {
        const Operand& from = op.in[element];
        if (rows) {
            warp.registers.copy(*rows + element * from.rows(), from.row, from.rows(), target.lanes);
        } else {
            store_each(warp, op, target, element);
        }
    }
}

template <class T>
Mask store_densely(const Row* rows, std::uint8_t* data, Mark* marks) {
    PerLane<T> values;
    for (int lane = 0; lane < warp_size; ++lane) values[lane] = lane_value<T>(rows, lane);
    const Mask changed = lanes_where([&](int lane) {
        const auto first_mark = static_cast<Mark>(fetch<T>(marks + lane * sizeof(T)));
        return (fetch<T>(data + lane * sizeof(T)) != values[lane]) | (first_mark == unwritten);
    });
    std::memcpy(data, values.data(), sizeof values);
    std::memset(marks, defined, sizeof values);
    return changed;
}

template <class T>
Mask store_region(Warp& warp, const Op& op, const Target& target) {
    Mask changed = 0;
    for (int element = 0; element < op.in.size(); ++element) {
        const Operand& from = op.in[element];
        if ((warp.registers.undefined(from.row, from.rows()) & target.lanes) != 0) {
            changed |= store_each(warp, op, target, element);
            continue;
        }
        const Row* rows = &warp.registers[from.row];
        std::uint8_t* const data = target.region->data + element * sizeof(T);
        Mark* const marks = target.region->marks + element * sizeof(T);
        if (target.is_dense && op.in.size() == 1)
            return store_densely<T>(rows, data + target.offsets[0], marks + target.offsets[0]);
        for (const int lane : Lanes(target.lanes)) {
            const std::uint64_t at = target.offsets[lane];
            const T value = lane_value<T>(rows, lane);
            changed |= static_cast<Mask>((fetch<T>(data + at) != value) | (marks[at] == unwritten)) << lane;
            std::memcpy(data + at, &value, sizeof(T));
            std::memcpy(marks + at, &defined_marks<T>, sizeof(T));
        }
    }
    return changed;
}

template <class T>
void run_store(Warp& warp, const Op& op, Mask lanes) {
    Targets targets(warp, op, lanes, Direction::store, op.in.size() * sizeof(T));
    while (const Target* target = targets.next()) {
        if (!target->region) store_local(warp, op, *target);
        targets.announce(target->region ? store_region<T>(warp, op, *target) : 0);
    }
}

// An access at a fixed place in the frame needs no check of its address.
template <Direction direction>
void run_in_frame(Warp& warp, const Op& op, Mask lanes, FrameAddress address) {
    const FrameVariable& variable = warp.frame().function->variables[address.variable];
    const bool loads = direction == Direction::load;
    const int elements = loads ? op.out.size() : op.in.size();
    const Operand& first = loads ? op.out[0] : op.in[0];
    if (warp.launch.options.details && !variable.is_parameter) {
        warp.launch.announce(&Observer::accessed_local, warp.site(op), variable.shape, direction,
                             elements * first.bytes, lanes);
    }
    const RowId rows = variable.row + static_cast<std::uint32_t>(address.offset) / 4;
    if (elements == 1 && first.bytes >= 4 &&
        !(loads && (warp.registers.undefined(rows, first.rows()) & lanes) != 0)) {
        return warp.registers.copy(loads ? first.row : rows, loads ? rows : first.row, first.rows(), lanes);
    }
    Target target{nullptr, &variable, variable.row, lanes, {}};
    target.offsets.fill(address.offset);
    loads ? load_local(warp, op, target) : store_local(warp, op, target);
}

Handler load_handler(ptx::Type type) {
    if (type.bytes() == 1) return type.is_signed() ? run_load<std::int8_t> : run_load<std::uint8_t>;
    if (type.bytes() == 2) return type.is_signed() ? run_load<std::int16_t> : run_load<std::uint16_t>;
    return type.bytes() == 4 ? run_load<std::uint32_t> : run_load<std::uint64_t>;
}

Handler store_handler(ptx::Type type) {
    if (type.bytes() <= 2) return type.bytes() == 1 ? run_store<std::uint8_t> : run_store<std::uint16_t>;
    return type.bytes() == 4 ? run_store<std::uint32_t> : run_store<std::uint64_t>;
}

void run_fence(Warp& warp, const Op&, Mask lanes, Fence fence) {
    warp.launch.announce(&Observer::fenced, warp, lanes, fence);
}

Scope take_scope(Decoder& decoder) {
    return decoder.take_one_of({"cta", "gpu", "gl", "sys"}) == 0 ? Scope::block : Scope::device;
}

void decode_load_store(Decoder& decoder) {
    const bool loads = decoder.name() != "st";
    const ptx::Type type = decoder.type();
    const ptx::Operand& address = decoder.operand(loads ? 1 : 0);
    const auto values = Decoder::elements(decoder.operand(loads ? 0 : 1));
    decoder.take_one_of({"v2", "v4"});
    decoder.take_one_of({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
    decoder.take("nc");
    unsupported_if(address.kind != ptx::Operand::Kind::address || values.size() > Operands::capacity);

    // An access that overruns its variable or is misaligned goes to the general handler, which reports it.
    const auto variable = decoder.frame_variable(address.items[0], address.value);
    const std::int64_t bytes = type.bytes() * static_cast<std::int64_t>(values.size());
    const bool in_frame = variable && address.value >= 0 && address.value % type.bytes() == 0 &&
                          address.value + bytes <= decoder.function().variables[*variable].end;
    BoundHandler run = loads ? load_handler(type) : store_handler(type);
    if (in_frame) {
        run = loads ? with_data<run_in_frame<Direction::load>>({*variable, address.value})
                    : with_data<run_in_frame<Direction::store>>({*variable, address.value});
    }
    Operands data;
    for (const ptx::Operand& value : values)
        data.push_back(loads ? decoder.destination(value, type) : decoder.source(value, type));
    Op& op = emit_access(decoder, run, address, in_frame);
    (loads ? op.out : op.in) = data;
    op.role = loads ? Role::load : Role::store;
    if (in_frame) op.address.base.row = decoder.function().variables[*variable].row + address.value / 4;
}

void decode_fence(Decoder& decoder) {
    const bool only_acquires = decoder.take_one_of({"acquire", "sc", "acq_rel", "release"}) == 0;
    const Scope scope = take_scope(decoder);
    decoder.emit(with_data<run_fence>({scope, !only_acquires}));
}

void decode_prefetch(Decoder& decoder) {
    decoder.take_one_of({"global", "local"});
    decoder.take_one_of({"L1", "L2"});
}

const Family memory_family = {
    {"ld", decode_load_store},      {"ldu", decode_load_store}, {"st", decode_load_store},
    {"membar", decode_fence},       {"fence", decode_fence},    {"prefetch", decode_prefetch},
    {"prefetchu", decode_prefetch},
};

}  // namespace

Op& emit_access(Decoder& decoder, BoundHandler run, const ptx::Operand& operand, bool in_frame) {
    const bool shared = decoder.take_one_of({"shared", "shared::cta"}).has_value();
    decoder.take_one_of({"global", "local", "const", "param", "param::entry", "param::func"});
    decoder.take("weak");
    const Scope scope = take_scope(decoder);
    const bool releases = decoder.has("release") || decoder.has("acq_rel");
    const bool acquires = decoder.take_one_of({"acquire", "acq_rel"}).has_value();
    const bool atomic = acquires || decoder.take_one_of({"release", "relaxed"});
    const Address address = in_frame ? Address{} : decoder.address(operand, shared);
    if (releases) decoder.emit(with_data<run_fence>({scope}));
    Op& op = decoder.emit(run);
    op.address = address;
    op.scope = scope;
    if (atomic) op.ordering = acquires ? Ordering::acquire : Ordering::relaxed;
    op.strength = decoder.take("volatile") ? Strength::volatile_
                  : atomic                 ? Strength::atomic
                                           : Strength::plain;
    return op;
}

}  // namespace warpbook::simulator::machine
