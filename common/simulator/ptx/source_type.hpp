// A C++ type as the debug information describes it, without typedefs, const and volatile.
#pragma once

#include <functional>

#include "simulator/ptx/dwarf.hpp"

namespace warpbook::simulator::ptx {

// It reads from its unit, which must outlive it, and throws ParseError if that is damaged.
class SourceType {
public:
    enum class Kind : std::uint8_t { other, pointer, reference, array, structure };
    struct Member;

    SourceType() = default;
    SourceType(const dwarf::Unit& unit, std::size_t entry);

    bool operator==(const SourceType&) const = default;

    Kind kind() const { return kind_; }
    std::string_view name() const { return name_; }
    // Of a number, a character, a bool or an enumeration.
    dwarf::Encoding encoding() const { return encoding_; }
    std::uint64_t bytes() const;  // 0 if unknown.
    // Of an array's outermost dimension; 0 if unknown.
    std::uint64_t extent() const { return extents_.empty() ? 0 : extents_.front(); }
    // Gives an array of variable length its extents. `evaluate` returns an expression's value, if it can.
    void resolve_extents(const std::function<std::optional<std::uint64_t>(std::string_view)>& evaluate);
    // What a pointer or a reference leads to, or what one subscript of an array gives.
    SourceType target() const;
    // What all the subscripts of an array give. Any other type is its own.
    SourceType element() const;
    // The member or base class that holds the byte.
    std::optional<Member> member_at(std::uint64_t offset) const;
    // With its base classes, which have no name, and without bit fields.
    std::vector<Member> members() const;

private:
    const dwarf::Unit* unit_ = nullptr;
    std::size_t entry_ = 0;
    std::size_t target_ = 0;
    Kind kind_ = Kind::other;
    dwarf::Encoding encoding_ = dwarf::Encoding::none;
    std::string_view name_;
    std::uint64_t bytes_ = 0;
    std::vector<std::uint64_t> extents_;
};

struct SourceType::Member {
    std::string_view name{};
    std::uint64_t offset = 0;
    SourceType type{};
};

// No real type is nested more deeply. A damaged one may contain itself.
inline constexpr int deepest_type = 64;

}  // namespace warpbook::simulator::ptx
