#include "simulator/tracing/scalars.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <utility>

#include "simulator/machine/memory/addresses.hpp"

namespace warpbook::simulator::tracing {
namespace {

using ptx::SourceType;

std::optional<Scalar::Kind> kind_of(const SourceType& type) {
    using enum ptx::dwarf::Encoding;
    if (type.kind() == SourceType::Kind::pointer || type.kind() == SourceType::Kind::reference)
        return Scalar::Kind::pointer;
    if (type.name() == "__half") return Scalar::Kind::real;
    if (type.name() == "__nv_bfloat16") return Scalar::Kind::bfloat;
    switch (type.encoding()) {
        case boolean: return Scalar::Kind::boolean;
        case real: return Scalar::Kind::real;
        case signed_char: return type.name() == "char" ? Scalar::Kind::character : Scalar::Kind::signed_;
        case signed_: return Scalar::Kind::signed_;
        case unsigned_:
        case unsigned_char: return Scalar::Kind::unsigned_;
        default: return std::nullopt;
    }
}

void add_parts(const SourceType& type, const Part& whole, std::size_t most, int depth,
               std::vector<Part>& parts) {
    if (parts.size() >= most || depth > ptx::deepest_type) return;
    const auto add = [&](const SourceType& inner, const std::string& path, std::uint64_t offset) {
        add_parts(inner, {whole.path + path, static_cast<std::uint32_t>(whole.offset + offset)}, most,
                  depth + 1, parts);
    };
    if (const auto kind = kind_of(type)) {
        const std::uint64_t bytes = type.bytes();
        if (!std::has_single_bit(bytes) || bytes > 8 || whole.offset % bytes != 0) return;
        const std::uint64_t target = kind == Scalar::Kind::pointer ? type.target().element().bytes() : 0;
        parts.push_back({whole.path,
                         whole.offset,
                         {*kind, static_cast<std::uint8_t>(bytes),
                          static_cast<std::uint16_t>(target <= UINT16_MAX ? target : 0)}});
    } else if (type.kind() == SourceType::Kind::array) {
        const SourceType element = type.target();
        for (std::uint64_t index = 0; index < std::min<std::uint64_t>(type.extent(), most); ++index)
            add(element, fmt::format("[{}]", index), index * element.bytes());
    } else {
        for (const SourceType::Member& member : type.members())
            add(member.type, member.name.empty() ? "" : fmt::format(".{}", member.name), member.offset);
    }
}

// Of a half or a bfloat.
std::string narrow_real_text(std::uint64_t bits, int fraction_bits) {
    const int highest_exponent = (1 << (15 - fraction_bits)) - 1;
    const int exponent = static_cast<int>(bits >> fraction_bits) & highest_exponent;
    const auto fraction = static_cast<int>(bits & ((1U << fraction_bits) - 1));
    const char* sign = (bits & 0x8000) != 0 ? "-" : "";
    if (exponent == highest_exponent) return fraction != 0 ? "nan" : fmt::format("{}inf", sign);
    const double step = std::ldexp(1.0, std::max(exponent, 1) - highest_exponent / 2 - fraction_bits);
    const double value = step * (fraction + (exponent != 0 ? 1 << fraction_bits : 0));
    if (value < 1e5 && value == std::floor(value)) return fmt::format("{}{}", sign, value);
    for (int digits = 1;; ++digits) {
        const std::string text = fmt::format("{:.{}g}", value, digits);
        if (std::abs(std::stod(text) - value) < step / 4) return sign + text;
    }
}

std::string element_text(const std::string& name, const machine::Shape& shape, std::int64_t offset,
                         std::int64_t unit) {
    if (offset == 0 && !shape.is_array) return "&" + name;
    if (offset != 0 && (unit == 0 || offset % unit != 0 ||
                        (shape.element_bytes != 0 && std::cmp_not_equal(unit, shape.element_bytes))))
        return fmt::format("{} + {} bytes", name, offset);
    const std::int64_t index = offset == 0 ? 0 : offset / unit;
    const auto width = static_cast<std::int64_t>(shape.row_elements);
    if (!shape.indexed_by_row || width == 0 || index < 0) return fmt::format("&{}[{}]", name, index);
    return fmt::format("&{}[{}][{}]", name, index / width, index % width);
}

std::string pointer_text(std::uint64_t address, int target_bytes, const wording::FindingContext& context) {
    namespace addresses = machine::addresses;
    if (address == 0) return "nullptr";
    if (addresses::is_local(address)) return "&(a local variable)";
    const auto& arrays = context.launch.program.shared_arrays();
    if (const std::uint32_t slot = addresses::shared_slot(address);
        addresses::is_shared(address) && slot < arrays.size()) {
        const std::uint64_t start =
            addresses::shared_window + addresses::of_shared_slot(slot) + arrays[slot].skew;
        return element_text(arrays[slot].shape.name, arrays[slot].shape,
                            static_cast<std::int64_t>(address - start), target_bytes);
    }
    const machine::Region* region = context.launch.device.memory.near(address);
    if (!region) return fmt::format("{:#x}", address);
    return element_text(name_of(*region, context.sources), region->shape,
                        static_cast<std::int64_t>(address - region->address), target_bytes);
}

}  // namespace

std::vector<Part> parts_of(const SourceType& type, std::size_t most) {
    std::vector<Part> parts;
    add_parts(type, {}, most, 0, parts);
    return parts;
}

std::optional<Scalar> scalar_moved_by(std::string_view opcode) {
    const auto type = ptx::type_named(opcode.substr(opcode.rfind('.') + 1));
    if (!type || type->count != 1 || type->of == ptx::Type::Class::bits) return std::nullopt;
    const Scalar::Kind real =
        type->of == ptx::Type::Class::bfloat ? Scalar::Kind::bfloat : Scalar::Kind::real;
    // An int is stored as "u32" too.
    return Scalar{type->is_floating() ? real : Scalar::Kind::signed_,
                  static_cast<std::uint8_t>(type->bytes())};
}

Value Value::of(machine::Datum datum, Scalar scalar) {
    datum = datum.narrowed(scalar.bytes);
    const machine::Mark mark = datum.worst_mark();
    if (mark == machine::defined) return {datum.value, scalar, State::known};
    return {.state = machine::is_computed(mark) ? State::undefined : State::unset};
}

std::string text_of(const Value& value, const wording::FindingContext& context) {
    if (value.state == Value::State::unset) return "";
    if (value.state != Value::State::known)
        return value.state == Value::State::lost ? "unknown" : "undefined";
    const auto [kind, bytes, target_bytes] = value.scalar;
    const auto number = static_cast<std::int64_t>(machine::Datum{value.bits}.narrowed(bytes, true).value);
    switch (kind) {
        case Scalar::Kind::signed_: return std::to_string(number);
        case Scalar::Kind::unsigned_: return std::to_string(value.bits);
        case Scalar::Kind::boolean: return value.bits != 0 ? "true" : "false";
        case Scalar::Kind::pointer: return pointer_text(value.bits, target_bytes, context);
        case Scalar::Kind::bfloat: return narrow_real_text(value.bits, 7);
        case Scalar::Kind::character:
            return number >= ' ' && number <= '~' ? fmt::format("{} '{}'", number, static_cast<char>(number))
                                                  : std::to_string(number);
        case Scalar::Kind::real: break;
    }
    if (bytes == 8) return fmt::format("{}", std::bit_cast<double>(value.bits));
    if (bytes == 4) return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(value.bits)));
    return narrow_real_text(value.bits, 10);
}

std::string name_of(const machine::Region& region, wording::Sources& sources) {
    if (!region.shape.name.empty()) return region.shape.name;
    const std::string name = sources.name_of_allocation(region.allocated_at);
    return name.empty() ? fmt::format("buffer{}", region.index + 1) : name;
}

}  // namespace warpbook::simulator::tracing
