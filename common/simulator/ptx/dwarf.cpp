#include "simulator/ptx/dwarf.hpp"

#include "simulator/ptx/module.hpp"

namespace warpbook::simulator::ptx::dwarf {
namespace {

enum AttributeName : std::uint64_t {
    at_location = 0x02,
    at_name = 0x03,
    at_byte_size = 0x0B,
    at_bit_size = 0x0D,
    at_low_pc = 0x11,
    at_high_pc = 0x12,
    at_constant = 0x1C,
    at_producer = 0x25,
    at_upper_bound = 0x2F,
    at_abstract_origin = 0x31,
    at_count = 0x37,
    at_member_location = 0x38,
    at_file = 0x3A,
    at_line = 0x3B,
    at_encoding = 0x3E,
    at_specification = 0x47,
    at_type = 0x49,
    at_ranges = 0x55,
};

enum RangeKind : std::uint64_t { offset_pair = 4, base_address = 5, start_end = 6, start_length = 7 };

constexpr std::uint64_t form_address = 0x01;
constexpr std::uint64_t form_implicit = 0x21;
constexpr int longest_chain_of_declarations = 4;

// An attribute's value is one of these.
struct Value {
    std::optional<std::uint64_t> number{};
    std::size_t reference = 0;
    std::string_view bytes{};
};

void assign(Entry& entry, std::uint64_t attribute, std::uint64_t form, const Value& value) {
    const std::uint64_t number = value.number.value_or(0);
    switch (attribute) {
        case at_location:
            entry.location = value.bytes;
            entry.location_list = value.number;
            break;
        case at_constant: entry.constant = value.number; break;
        case at_bit_size: entry.is_bit_field = true; break;
        case at_encoding: entry.encoding = static_cast<Encoding>(number); break;
        case at_file: entry.file = static_cast<int>(number); break;
        case at_line: entry.line = static_cast<int>(number); break;
        case at_name: entry.name = value.bytes; break;
        case at_producer: entry.producer = value.bytes; break;
        case at_byte_size: entry.bytes = number; break;
        case at_low_pc: entry.code_start = number; break;
        case at_high_pc: entry.code_bytes = form == form_address ? number - entry.code_start : number; break;
        case at_ranges: entry.code_ranges = value.number; break;
        case at_count: entry.extent = number; break;
        case at_upper_bound:
            entry.extent = value.number ? number + 1 : 0;
            entry.last_index = value.bytes;
            break;
        case at_type: entry.type = value.reference; break;
        case at_abstract_origin:
        case at_specification: entry.declaration = value.reference; break;
        case at_member_location: {
            Cursor expression(value.bytes);
            entry.member_offset =
                expression.accept(Operation::plus) ? expression.variable_length() : value.number;
        }
    }
}

}  // namespace

std::string_view Cursor::bytes(std::uint64_t count) {
    if (at_ > bytes_.size() || count > bytes_.size() - at_)
        throw ParseError("the debug information is cut short");
    at_ += count;
    return {bytes_.data() + at_ - count, count};
}

std::uint64_t Cursor::fixed(int width) {
    const std::string_view read = bytes(width);
    std::uint64_t value = 0;
    for (int byte = 0; byte < width; ++byte)
        value |= std::uint64_t{static_cast<std::uint8_t>(read[byte])} << (8 * byte);
    return value;
}

std::uint64_t Cursor::variable_length(bool is_signed) {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        const std::uint64_t byte = fixed(1);
        if (shift < 64) value |= (byte & 0x7F) << shift;
        if (byte >= 0x80) continue;
        return is_signed && byte >= 0x40 && shift + 7 < 64 ? value | ~0ULL << (shift + 7) : value;
    }
}

std::string_view Cursor::text() {
    const std::string_view read = bytes(bytes_.find('\0', at_) - at_);
    bytes(1);
    return read;
}

bool Cursor::accept(Operation operation) {
    if (at_end() || bytes_[at_] != static_cast<char>(operation)) return false;
    ++at_;
    return true;
}

Unit::Unit(const Sections& sections, std::size_t start) : sections_(sections), start_(start) {
    Cursor header(sections.entries, start);
    const std::uint64_t length = header.fixed(4);
    end_ = header.position() + length;
    version_ = header.fixed(2);
    if (version_ >= 5) header.fixed(2);  // The kind of unit, and the size of an address.
    read_abbreviations(Cursor(sections.abbreviations, header.fixed(4)));
    if (version_ < 5) header.fixed(1);
    first_ = header.position();
}

Entry Unit::entry(std::size_t position) const {
    Cursor cursor(sections_.entries, position);
    Entry entry;
    if (const std::uint64_t code = cursor.variable_length()) {
        const auto abbreviation = abbreviations_.find(code);
        if (abbreviation == abbreviations_.end()) throw ParseError("the debug information is damaged");
        entry.tag = abbreviation->second.tag;
        entry.has_children = abbreviation->second.has_children;
        for (const Attribute& attribute : abbreviation->second.attributes)
            read_attribute(cursor, attribute, entry);
    }
    entry.next = cursor.position();
    return entry;
}

std::vector<Entry> Unit::children(const Entry& parent) const {
    std::vector<Entry> found;
    std::size_t position = parent.next;
    for (int depth = parent.has_children ? 1 : 0; depth > 0 && position < sections_.entries.size();) {
        const Entry next = entry(position);
        if (depth == 1 && next.tag != Tag::none) found.push_back(next);
        depth += next.tag == Tag::none ? -1 : static_cast<int>(next.has_children);
        position = next.next;
    }
    return found;
}

Entry Unit::completed(Entry incomplete) const {
    for (int step = 0; incomplete.declaration != 0 && step < longest_chain_of_declarations; ++step) {
        const Entry declared = entry(incomplete.declaration);
        if (incomplete.name.empty()) incomplete.name = declared.name;
        if (incomplete.type == 0) incomplete.type = declared.type;
        if (incomplete.file == 0) incomplete.file = declared.file;
        if (incomplete.line == 0) incomplete.line = declared.line;
        incomplete.declaration = declared.declaration;
    }
    return incomplete;
}

bool Unit::covers(const Entry& scope, std::uint64_t instruction) const {
    if (!scope.code_ranges) return instruction - scope.code_start < scope.code_bytes;
    if (version_ < 5) return false;
    std::uint64_t base = entry(first_).code_start;
    for (Cursor list(sections_.ranges, *scope.code_ranges);;) {
        const std::uint64_t kind = list.fixed(1);
        if (kind < offset_pair || kind > start_length) return false;
        const std::uint64_t start = kind == offset_pair ? base + list.variable_length() : list.fixed(8);
        if (kind == base_address) {
            base = start;
            continue;
        }
        const std::uint64_t end =
            kind == start_end ? list.fixed(8) : (kind == offset_pair ? base : start) + list.variable_length();
        if (instruction >= start && instruction < end) return true;
    }
}

void Unit::read_abbreviations(Cursor cursor) {
    while (const std::uint64_t code = cursor.variable_length()) {
        Abbreviation& abbreviation = abbreviations_[code];
        abbreviation.tag = static_cast<Tag>(cursor.variable_length());
        abbreviation.has_children = cursor.fixed(1) != 0;
        for (;;) {
            Attribute attribute{cursor.variable_length(), cursor.variable_length()};
            if (attribute.name == 0) break;
            if (attribute.form == form_implicit) attribute.constant = cursor.variable_length(true);
            abbreviation.attributes.push_back(attribute);
        }
    }
}

void Unit::read_attribute(Cursor& cursor, const Attribute& attribute, Entry& entry) const {
    if (attribute.name == at_low_pc) entry.code_attribute = cursor.position();
    if (attribute.name == at_high_pc) entry.code_end_attribute = cursor.position();
    Value value;
    switch (attribute.form) {
        case 0x0A: value.bytes = cursor.bytes(cursor.fixed(1)); break;
        case 0x03: value.bytes = cursor.bytes(cursor.fixed(2)); break;
        case 0x04: value.bytes = cursor.bytes(cursor.fixed(4)); break;
        case 0x09:
        case 0x18: value.bytes = cursor.bytes(cursor.variable_length()); break;
        case 0x08: value.bytes = cursor.text(); break;
        case 0x0E: {
            Cursor string(sections_.strings, cursor.fixed(4));
            if (!string.at_end() && (attribute.name == at_name || attribute.name == at_producer))
                value.bytes = string.text();
            break;
        }
        case 0x0B:
        case 0x0C: value.number = cursor.fixed(1); break;
        case 0x05: value.number = cursor.fixed(2); break;
        case 0x06:
        case 0x17:
        case 0x1F: value.number = cursor.fixed(4); break;
        case form_address:
        case 0x07: value.number = cursor.fixed(8); break;
        case 0x0D: value.number = cursor.variable_length(true); break;
        case 0x0F: value.number = cursor.variable_length(); break;
        case form_implicit: value.number = attribute.constant; break;
        case 0x10: value.reference = cursor.fixed(version_ > 2 ? 4 : 8); break;
        case 0x11: value.reference = start_ + cursor.fixed(1); break;
        case 0x12: value.reference = start_ + cursor.fixed(2); break;
        case 0x13: value.reference = start_ + cursor.fixed(4); break;
        case 0x14: value.reference = start_ + cursor.fixed(8); break;
        case 0x15: value.reference = start_ + cursor.variable_length(); break;
        case 0x1E: cursor.bytes(16); break;
        case 0x20: cursor.bytes(8); break;
        case 0x19: break;
        default: throw ParseError("the debug information uses an unknown form");
    }
    assign(entry, attribute.name, attribute.form, value);
}

}  // namespace warpbook::simulator::ptx::dwarf
