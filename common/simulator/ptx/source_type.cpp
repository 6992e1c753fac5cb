#include "simulator/ptx/source_type.hpp"

#include "simulator/ptx/module.hpp"

namespace warpbook::simulator::ptx {

using dwarf::Tag;

SourceType::SourceType(const dwarf::Unit& unit, std::size_t entry) : unit_(&unit) {
    dwarf::Entry described;
    for (int depth = 0; entry != 0 && depth < deepest_type; ++depth, entry = described.type) {
        described = unit.entry(entry_ = entry);
        const Tag tag = described.tag;
        if (tag != Tag::typedef_ && tag != Tag::const_ && tag != Tag::volatile_ && tag != Tag::restrict_)
            break;
    }
    name_ = described.name;
    bytes_ = described.bytes;
    target_ = described.type;
    switch (described.tag) {
        case Tag::base_type: encoding_ = described.encoding; break;
        case Tag::enumeration: {
            const dwarf::Encoding underlying = target_ != 0 ? unit.entry(target_).encoding : encoding_;
            encoding_ = underlying != dwarf::Encoding::none ? underlying : dwarf::Encoding::signed_;
            break;
        }
        case Tag::pointer: kind_ = Kind::pointer; break;
        case Tag::reference:
        case Tag::rvalue_reference: kind_ = Kind::reference; break;
        case Tag::class_:
        case Tag::structure: kind_ = Kind::structure; break;
        case Tag::array:
            kind_ = Kind::array;
            for (const dwarf::Entry& child : unit.children(described)) {
                if (child.tag == Tag::subrange) extents_.push_back(child.extent);
            }
            break;
        default: break;
    }
    if (kind_ == Kind::pointer || kind_ == Kind::reference) bytes_ = sizeof(void*);
}

std::uint64_t SourceType::bytes() const {
    std::uint64_t count = 1;
    SourceType type = *this;
    for (int depth = 0; type.kind_ == Kind::array; ++depth, type = type.target()) {
        if (depth == deepest_type) throw ParseError("an array contains itself");
        count *= type.extent();
    }
    return count * type.bytes_;
}

void SourceType::resolve_extents(
    const std::function<std::optional<std::uint64_t>(std::string_view)>& evaluate) {
    if (kind_ != Kind::array) return;
    extents_.clear();
    for (const dwarf::Entry& child : unit_->children(unit_->entry(entry_))) {
        if (child.tag != Tag::subrange) continue;
        const auto last = child.last_index.empty() ? std::nullopt : evaluate(child.last_index);
        extents_.push_back(last ? *last + 1 : child.extent);
    }
}

SourceType SourceType::target() const {
    if (extents_.size() <= 1) return unit_ ? SourceType(*unit_, target_) : SourceType();
    SourceType row = *this;
    row.extents_.erase(row.extents_.begin());
    return row;
}

SourceType SourceType::element() const {
    SourceType type = *this;
    for (int depth = 0; type.kind_ == Kind::array && depth < deepest_type; ++depth) type = type.target();
    return type;
}

std::optional<SourceType::Member> SourceType::member_at(std::uint64_t offset) const {
    if (kind_ != Kind::structure) return std::nullopt;
    // An empty base class shares its place with what follows it, so the last match counts.
    std::optional<Member> found;
    for (const dwarf::Entry& child : unit_->children(unit_->entry(entry_))) {
        const bool has_place =
            (child.tag == Tag::member || child.tag == Tag::base_class) && child.member_offset;
        if (!has_place || *child.member_offset > offset) continue;
        const SourceType type(*unit_, child.type);
        if (offset - *child.member_offset < type.bytes()) found = {child.name, *child.member_offset, type};
    }
    return found;
}

std::vector<SourceType::Member> SourceType::members() const {
    std::vector<Member> all;
    if (kind_ != Kind::structure) return all;
    for (const dwarf::Entry& child : unit_->children(unit_->entry(entry_))) {
        if ((child.tag == Tag::member || child.tag == Tag::base_class) && child.member_offset &&
            !child.is_bit_field)
            all.push_back({child.name, *child.member_offset, SourceType(*unit_, child.type)});
    }
    return all;
}

}  // namespace warpbook::simulator::ptx
