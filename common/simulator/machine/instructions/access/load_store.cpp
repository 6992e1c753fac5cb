// Loads, stores and fences.
#include <cstring>

#include "simulator/machine/instructions/access/targets.hpp"
#include "simulator/machine/instructions/families.hpp"
#include "simulator/machine/instructions/lanewise.hpp"

namespace warpbook::simulator::machine {
namespace {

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
        if (rows && !warp.registers.has_unwritten(from, to.rows(), target.lanes)) {
            warp.registers.copy(to.row, from, to.rows(), target.lanes);
        } else {
            load_each(warp, op, target, element);
        }
    }
}

template <class T, bool is_whole>
[[gnu::always_inline]] inline void load_region(Warp& warp, const Op& op, const Target& target) {
    for (int element = 0; element < (is_whole ? 1 : op.out.size()); ++element) {
        if (!is_all_defined<T>(warp, target, element, is_whole)) [[unlikely]] {
            load_each(warp, op, target, element);
            continue;
        }
        alignas(Row) PerLane<T> values;
        fetch_lanes(values, target.region->data + element * sizeof(T), target, is_whole);
        const Operand& to = op.out[element];
        set_lanes(warp.registers, to.row, target.lanes, [&](int lane) { return values[lane]; });
        warp.registers.define(to.row, rows_for(sizeof(T)), target.lanes);
    }
}

// `is_whole` is for one value, and not a vector of them.
template <class T, bool is_whole>
void run_load(Warp& warp, const Op& op, Mask lanes) {
    Targets targets(warp, op, lanes, Direction::load, (is_whole ? 1 : op.out.size()) * sizeof(T));
    if (const Target* target = targets.all_at_once(is_whole ? sizeof(T) : 0)) [[likely]] {
        load_region<T, is_whole>(warp, op, *target);
        return targets.announce();
    }
    while (const Target* target = targets.next()) {
        if (target->region) {
            for (int element = 0; element < op.out.size(); ++element) load_each(warp, op, *target, element);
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

// Without marks, every lane counts as having changed its bytes.
template <class T>
[[gnu::always_inline]] inline Mask store_densely(const Row* rows, std::uint8_t* data, Mark* marks) {
    alignas(Row) PerLane<T> values;
    for (int lane = 0; lane < warp_size; ++lane) values[lane] = lane_value<T>(rows, lane);
    Mask changed = all_lanes;
    if (marks) {
        Row differs;
        for (int lane = 0; lane < warp_size; ++lane) {
            const T first_mark = fetch<T>(marks + lane * sizeof(T)) & 0xFF;
            differs[lane] = (fetch<T>(data + lane * sizeof(T)) != values[lane]) | (first_mark == unwritten);
        }
        changed = lanes_not_zero(differs);
        std::memset(marks, defined, sizeof values);
    }
    std::memcpy(data, values.data(), sizeof values);
    return changed;
}

template <class T>
Mask store_region(Warp& warp, const Op& op, const Target& target) {
    const bool keeps_marks = warp.launch.options.keeps_marks;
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
        if (target.spread.layout == Layout::dense && op.in.size() == 1)
            return store_densely<T>(rows, data + target.offsets[0],
                                    keeps_marks ? marks + target.offsets[0] : nullptr);
        for (const int lane : Lanes(target.lanes)) {
            const std::uint64_t at = target.offsets[lane];
            const T value = lane_value<T>(rows, lane);
            changed |=
                static_cast<Mask>(!keeps_marks || fetch<T>(data + at) != value || marks[at] == unwritten)
                << lane;
            std::memcpy(data + at, &value, sizeof(T));
            if (keeps_marks) std::memcpy(marks + at, &defined_marks<T>, sizeof(T));
        }
    }
    return changed;
}

template <class T>
void run_store(Warp& warp, const Op& op, Mask lanes) {
    Targets targets(warp, op, lanes, Direction::store, op.in.size() * sizeof(T));
    while (const Target* target = targets.next(op.in.size() == 1 ? sizeof(T) : 0)) {
        if (!target->region) store_local(warp, op, *target);
        targets.announce(target->region ? store_region<T>(warp, op, *target) : 0);
    }
}

// An access at a fixed place in the frame needs no check of its address.
template <Direction direction>
[[gnu::noinline]] void run_in_frame(Warp& warp, const Op& op, Mask lanes, FrameAddress address) {
    const FrameVariable& variable = warp.frame().function->variables[address.variable];
    const bool loads = direction == Direction::load;
    Target target{nullptr, &variable, variable.row, lanes, {}};
    target.offsets.fill(address.offset);
    if (warp.launch.options.details && !variable.is_parameter) {
        const Operands& data = loads ? op.out : op.in;
        warp.launch.announce(&Observer::accessed_local,
                             LocalAccess{&warp, warp.site(op), &variable, direction,
                                         data.size() * data[0].bytes, lanes, &target.offsets});
    }
    loads ? load_local(warp, op, target) : store_local(warp, op, target);
}

// The same for one value of whole rows, which is usually a mere copy.
template <Direction direction, int rows>
void run_rows_in_frame(Warp& warp, const Op& op, Mask lanes, FrameAddress address) {
    const bool loads = direction == Direction::load;
    const RowId place = op.address.base.row;
    if (warp.launch.options.details || (loads && (warp.registers.undefined(place, rows) & lanes) != 0))
        [[unlikely]]
        return run_in_frame<direction>(warp, op, lanes, address);
    warp.registers.copy(loads ? op.out[0].row : place, loads ? place : op.in[0].row, rows, lanes);
}

template <Direction direction>
BoundHandler in_frame_handler(ptx::Type type, std::size_t elements, FrameAddress address) {
    if (elements != 1 || type.bytes() < 4) return with_data<run_in_frame<direction>>(address);
    return type.bytes() == 4 ? with_data<run_rows_in_frame<direction, 1>>(address)
                             : with_data<run_rows_in_frame<direction, 2>>(address);
}

// Those never change, and are always defined.
bool is_kernel_parameter(Decoder& decoder, const FrameVariable& variable) {
    return decoder.is_kernel() &&
           std::ranges::count(decoder.function().parameters, variable.row, &RowRange::first) > 0;
}

template <bool is_whole>
Handler load_handler(ptx::Type type) {
    if (type.bytes() == 1)
        return type.is_signed() ? run_load<std::int8_t, is_whole> : run_load<std::uint8_t, is_whole>;
    if (type.bytes() == 2)
        return type.is_signed() ? run_load<std::int16_t, is_whole> : run_load<std::uint16_t, is_whole>;
    return type.bytes() == 4 ? run_load<std::uint32_t, is_whole> : run_load<std::uint64_t, is_whole>;
}

Handler store_handler(ptx::Type type) {
    if (type.bytes() <= 2) return type.bytes() == 1 ? run_store<std::uint8_t> : run_store<std::uint16_t>;
    return type.bytes() == 4 ? run_store<std::uint32_t> : run_store<std::uint64_t>;
}

void run_fence(Warp& warp, const Op&, Mask lanes, Fence fence) {
    if (fence.scope == Scope::device) warp.launch.require_serial();
    warp.launch.announce(&Observer::fenced, warp, lanes, fence);
}

Scope take_scope(Decoder& decoder) {
    return decoder.take_one_of({"cta", "cluster", "gpu", "gl", "sys"}) == 0 ? Scope::block : Scope::device;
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
    BoundHandler run = !loads               ? store_handler(type)
                       : values.size() == 1 ? load_handler<true>(type)
                                            : load_handler<false>(type);
    if (in_frame) {
        const FrameVariable& place = decoder.function().variables[*variable];
        if (loads && values.size() == 1 && type.bytes() >= 4 && is_kernel_parameter(decoder, place)) {
            decoder.take_one_of({"param", "param::entry"});
            const Operand to = decoder.destination(values[0], type);
            return decoder.emit_copy(to, {place.row + address.value / 4, to.bytes});
        }
        run = loads ? in_frame_handler<Direction::load>(type, values.size(), {*variable, address.value})
                    : in_frame_handler<Direction::store>(type, values.size(), {*variable, address.value});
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
    decoder.take_one_of({"global", "local", "const", "param"});
    decoder.take_one_of({"L1", "L2", "tensormap"});
}

const Family memory_family = {
    {"ld", decode_load_store},      {"ldu", decode_load_store}, {"st", decode_load_store},
    {"membar", decode_fence},       {"fence", decode_fence},    {"prefetch", decode_prefetch},
    {"prefetchu", decode_prefetch},
};

}  // namespace

Op& emit_access(Decoder& decoder, BoundHandler run, const ptx::Operand& operand, bool in_frame) {
    const bool shared = decoder.take_one_of({"shared", "shared::cta", "shared::cluster"}).has_value();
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
