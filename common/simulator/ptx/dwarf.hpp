// Reads DWARF, the debug information that both nvcc's PTX and the host's executable carry.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace warpbook::simulator::ptx::dwarf {

enum class Tag : std::uint64_t {
    none = 0x00,  // Ends a list of children.
    array = 0x01,
    class_ = 0x02,
    enumeration = 0x04,
    parameter = 0x05,
    block = 0x0B,
    member = 0x0D,
    pointer = 0x0F,
    reference = 0x10,
    structure = 0x13,
    typedef_ = 0x16,
    base_class = 0x1C,
    inlined_function = 0x1D,
    subrange = 0x21,
    base_type = 0x24,
    const_ = 0x26,
    function = 0x2E,
    variable = 0x34,
    volatile_ = 0x35,
    restrict_ = 0x37,
    rvalue_reference = 0x42,
};

// Of a base type.
enum class Encoding : std::uint8_t {
    none = 0,
    boolean = 2,
    real = 4,
    signed_ = 5,
    signed_char = 6,
    unsigned_ = 7,
    unsigned_char = 8,
};

// What a location's expression is made of.
enum class Operation : std::uint8_t {
    address = 0x03,
    dereference = 0x06,
    plus = 0x23,
    from_x86_stack_pointer = 0x77,
    in_register = 0x90,
    in_frame = 0x91,
};

// Throws ParseError at the end of its bytes.
class Cursor {
public:
    explicit Cursor(std::string_view bytes, std::size_t position = 0) : bytes_(bytes), at_(position) {}

    std::size_t position() const { return at_; }
    bool at_end() const { return at_ >= bytes_.size(); }

    std::string_view bytes(std::uint64_t count);
    std::uint64_t fixed(int width);
    std::uint64_t variable_length(bool is_signed = false);
    std::string_view text();
    // Moves past the operation if it comes next.
    bool accept(Operation operation);

private:
    std::string_view bytes_;
    std::size_t at_;
};

struct Sections {
    std::string_view entries{};
    std::string_view abbreviations{};
    std::string_view strings{};
    std::string_view ranges{};
};

// Entries are named by their positions in the section. 0 stands for none.
struct Entry {
    Tag tag = Tag::none;
    bool has_children = false;
    std::size_t next = 0;  // Its first child, or else whatever follows it.
    std::string_view name{};
    std::string_view producer{};  // The compiler, with its flags.
    std::size_t type = 0;
    std::size_t declaration = 0;  // Where the attributes are that this one leaves out.
    std::uint64_t bytes = 0;
    std::uint64_t extent = 0;
    std::string_view last_index{};  // Of an array of variable length: an expression.
    std::optional<std::uint64_t> member_offset{};
    bool is_bit_field = false;
    Encoding encoding = Encoding::none;
    int file = 0;  // Of its declaration.
    int line = 0;
    std::string_view location{};
    std::optional<std::uint64_t> location_list{};  // In place of that: a position in their own section.
    std::optional<std::uint64_t> constant{};       // In place of both.
    // The code of a function or a block: one piece, or a list of several.
    std::size_t code_attribute = 0;  // The position of `code_start`, which in PTX is a label.
    std::size_t code_end_attribute = 0;
    std::uint64_t code_start = 0;
    std::uint64_t code_bytes = 0;
    std::optional<std::uint64_t> code_ranges{};
};

// What one compilation describes. All of this throws ParseError for damaged information.
class Unit {
public:
    Unit(const Sections& sections, std::size_t start);

    std::size_t first() const { return first_; }
    std::size_t end() const { return end_; }

    Entry entry(std::size_t position) const;
    std::vector<Entry> children(const Entry& parent) const;
    // With the name, the type and the line of its declaration, where it has none of its own.
    Entry completed(Entry entry) const;
    // Whether a function or a block includes the instruction. False if that is not known.
    bool covers(const Entry& scope, std::uint64_t instruction) const;

private:
    struct Attribute {
        std::uint64_t name = 0;
        std::uint64_t form = 0;
        std::uint64_t constant = 0;  // For the form that has its value here.
    };

    struct Abbreviation {
        Tag tag = Tag::none;
        bool has_children = false;
        std::vector<Attribute> attributes{};
    };

    void read_abbreviations(Cursor cursor);
    void read_attribute(Cursor& cursor, const Attribute& attribute, Entry& entry) const;

    Sections sections_;
    std::size_t start_;
    std::size_t first_ = 0;
    std::size_t end_ = 0;
    std::uint64_t version_ = 0;
    std::unordered_map<std::uint64_t, Abbreviation> abbreviations_;
};

}  // namespace warpbook::simulator::ptx::dwarf
