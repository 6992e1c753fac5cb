#include "simulator/ptx/debug_info.hpp"

#include "simulator/ptx/lexer.hpp"

namespace warpbook::simulator::ptx {
namespace {

// The few DWARF constants that matter here.
enum Tag : std::uint64_t {
    array_type = 0x01,
    pointer_type = 0x0F,
    reference_type = 0x10,
    subrange_type = 0x21,
    rvalue_reference_type = 0x42,
};
enum Attribute : std::uint64_t {
    at_location = 0x02,
    at_name = 0x03,
    at_byte_size = 0x0B,
    at_upper_bound = 0x2F,
    at_abstract_origin = 0x31,
    at_count = 0x37,
    at_type = 0x49,
};
constexpr std::uint64_t op_address = 0x03;
constexpr std::uint64_t op_plus_constant = 0x23;
constexpr std::size_t unit_header_bytes = 11;
constexpr int longest_type_chain = 64;

// A section, assembled from its .b8 to .b64 directives, and a cursor in it.
class Section {
public:
    explicit Section(std::string_view text) {
        Lexer lexer(text);
        int width = 1;
        while (!lexer.at_end()) {
            if (lexer.accept(",")) continue;
            const Token token = lexer.peek();
            const auto type =
                token.kind == Token::Kind::directive ? type_named(token.text.substr(1)) : std::nullopt;
            if (type) {
                width = type->bytes();
                lexer.next();
                continue;
            }
            std::uint64_t value = 0;
            if (token.kind == Token::Kind::number || token.text == "-") {
                value = lexer.integer();
            } else {
                symbols_[bytes_.size()] = lexer.next().text;
                lexer.offset();
            }
            for (int byte = 0; byte < width; ++byte, value >>= 8) bytes_.push_back(value & 0xFF);
        }
    }

    std::size_t position() const { return at_; }
    bool at_end() const { return at_ >= bytes_.size(); }
    void seek(std::size_t position) { at_ = position; }

    std::string_view symbol() const {
        const auto found = symbols_.find(at_);
        return found == symbols_.end() ? std::string_view{} : found->second;
    }

    std::uint64_t fixed(int width) {
        std::uint64_t value = 0;
        for (int byte = 0; byte < width; ++byte) {
            if (at_end()) throw ParseError("the debug information is cut short");
            value |= std::uint64_t{bytes_[at_++]} << (8 * byte);
        }
        return value;
    }

    std::uint64_t variable_length() {
        std::uint64_t value = 0;
        for (unsigned shift = 0;; shift += 7) {
            const std::uint64_t byte = fixed(1);
            if (shift < 64) value |= (byte & 0x7F) << shift;
            if (byte < 0x80) return value;
        }
    }

    std::string_view text() {
        const std::size_t start = at_;
        while (fixed(1) != 0) {
        }
        return {reinterpret_cast<const char*>(bytes_.data()) + start, at_ - start - 1};
    }

private:
    std::vector<std::uint8_t> bytes_;
    std::unordered_map<std::size_t, std::string_view> symbols_;
    std::size_t at_ = 0;
};

struct Abbreviation {
    std::uint64_t tag = 0;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> attributes{};  // Each with its form.
};

struct DwarfEntry {
    std::uint64_t tag = 0;
    std::string_view name{};
    std::uint64_t type = 0;
    std::uint64_t origin = 0;
    std::uint64_t bytes = 0;
    std::vector<std::uint64_t> extents{};
    std::string_view symbol{};
    std::uint64_t offset = 0;
};

using DwarfEntries = std::unordered_map<std::uint64_t, DwarfEntry>;

std::unordered_map<std::uint64_t, Abbreviation> read_abbreviations(Section section) {
    std::unordered_map<std::uint64_t, Abbreviation> abbreviations;
    while (const std::uint64_t code = section.variable_length()) {
        Abbreviation& abbreviation = abbreviations[code];
        abbreviation.tag = section.variable_length();
        section.fixed(1);  // Whether it has children.
        for (;;) {
            const std::uint64_t attribute = section.variable_length();
            const std::uint64_t form = section.variable_length();
            if (attribute == 0) break;
            abbreviation.attributes.emplace_back(attribute, form);
        }
    }
    return abbreviations;
}

// Keeps only a location of the shape "symbol" or "symbol + constant".
void read_location(Section& section, std::size_t end, DwarfEntry& entry) {
    if (section.position() == end || section.fixed(1) != op_address) return;
    const std::string_view symbol = section.symbol();
    section.fixed(8);
    if (section.position() < end) {
        if (section.fixed(1) != op_plus_constant) return;
        entry.offset = section.variable_length();
    }
    if (section.position() == end) entry.symbol = symbol;
}

void read_attribute(Section& section, std::uint64_t attribute, std::uint64_t form, DwarfEntry& entry) {
    const auto block = [&](std::uint64_t length) {
        const std::size_t end = section.position() + length;
        if (attribute == at_location) read_location(section, end, entry);
        section.seek(end);
    };
    std::uint64_t value = 0;
    switch (form) {
        case 0x0A: return block(section.fixed(1));
        case 0x03: return block(section.fixed(2));
        case 0x04: return block(section.fixed(4));
        case 0x08:
            if (const auto text = section.text(); attribute == at_name) entry.name = text;
            return;
        case 0x0B:
        case 0x0C:
        case 0x11: value = section.fixed(1); break;
        case 0x05:
        case 0x12: value = section.fixed(2); break;
        case 0x06:
        case 0x0E:
        case 0x13:
        case 0x17: value = section.fixed(4); break;
        case 0x01:
        case 0x07:
        case 0x10:
        case 0x14: value = section.fixed(8); break;
        case 0x0D:
        case 0x0F:
        case 0x15: value = section.variable_length(); break;
        case 0x19: break;
        default: throw ParseError("the debug information uses an unknown form");
    }
    if (attribute == at_type) entry.type = value;
    if (attribute == at_abstract_origin) entry.origin = value;
    if (attribute == at_byte_size) entry.bytes = value;
    if (attribute == at_count) entry.extents = {value};
    if (attribute == at_upper_bound) entry.extents = {value + 1};
}

DwarfEntries read_entries(Section& section,
                          const std::unordered_map<std::uint64_t, Abbreviation>& abbreviations) {
    DwarfEntries entries;
    DwarfEntry* array = nullptr;
    for (section.seek(unit_header_bytes); !section.at_end();) {
        const std::size_t position = section.position();
        const std::uint64_t code = section.variable_length();
        if (code == 0) continue;
        const auto abbreviation = abbreviations.find(code);
        if (abbreviation == abbreviations.end()) throw ParseError("the debug information is damaged");
        DwarfEntry& entry = entries[position];
        entry.tag = abbreviation->second.tag;
        for (const auto& [attribute, form] : abbreviation->second.attributes) {
            read_attribute(section, attribute, form, entry);
        }
        if (entry.tag == array_type) array = &entry;
        if (entry.tag == subrange_type && array)
            array->extents.push_back(entry.extents.empty() ? 0 : entry.extents[0]);
    }
    return entries;
}

SourceVariable describe(const DwarfEntries& entries, const DwarfEntry& located) {
    const auto origin = entries.find(located.origin);
    const DwarfEntry& declared = origin == entries.end() ? located : origin->second;
    SourceVariable variable{.name = std::string(declared.name), .offset = located.offset};
    auto type = entries.find(declared.type);
    for (int step = 0; type != entries.end() && step < longest_type_chain && variable.element_bytes == 0;
         ++step) {
        const DwarfEntry& entry = type->second;
        if (entry.tag == array_type) {
            variable.extents.insert(variable.extents.end(), entry.extents.begin(), entry.extents.end());
        } else {
            const bool is_address = entry.tag == pointer_type || entry.tag == reference_type ||
                                    entry.tag == rvalue_reference_type;
            variable.element_bytes = is_address ? 8 : entry.bytes;
        }
        type = entries.find(entry.type);
    }
    variable.bytes = variable.element_bytes;
    for (const std::uint64_t extent : variable.extents) variable.bytes *= extent;
    return variable;
}

}  // namespace

SourceVariables read_source_variables(const Module& module) {
    if (module.debug_entries.empty()) return {};
    try {
        Section section(module.debug_entries);
        const DwarfEntries entries =
            read_entries(section, read_abbreviations(Section(module.debug_abbreviations)));
        SourceVariables variables;
        for (const auto& [position, entry] : entries) {
            if (!entry.symbol.empty()) variables[entry.symbol].push_back(describe(entries, entry));
        }
        return variables;
    } catch (const ParseError&) {
        return {};
    }
}

}  // namespace warpbook::simulator::ptx
