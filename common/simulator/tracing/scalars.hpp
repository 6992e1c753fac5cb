// The numbers and pointers that a variable consists of, and how they read as text.
#pragma once

#include <string>
#include <vector>

#include "simulator/wording/finding_context.hpp"

namespace warpbook::simulator::tracing {

struct Scalar {
    enum class Kind : std::uint8_t { signed_, unsigned_, character, boolean, real, bfloat, pointer };

    Kind kind = Kind::signed_;
    std::uint8_t bytes = 4;
    std::uint16_t target_bytes = 0;  // For a pointer; 0 if unknown.

    bool operator==(const Scalar&) const = default;
    bool is_floating() const { return kind == Kind::real || kind == Kind::bfloat; }
};

struct Part {
    std::string path{};  // "[2].x", or empty for the whole.
    std::uint32_t offset = 0;
    Scalar scalar{};
};

// The first `most` of them. Unions and bit fields are left out. Throws ptx::ParseError.
std::vector<Part> parts_of(const ptx::SourceType& type, std::size_t most);

// By an opcode such as "st.shared.f32". Nothing for untyped bits.
std::optional<Scalar> scalar_moved_by(std::string_view opcode);

struct Value {
    enum class State : std::uint8_t {
        unset,
        known,
        undefined,  // It was computed from something that was never set.
        lost,       // The compiler keeps it nowhere.
    };

    std::uint64_t bits = 0;
    Scalar scalar{};
    State state = State::unset;

    static Value of(machine::Datum datum, Scalar scalar);
    static Value of(int number) { return {static_cast<std::uint32_t>(number), {}, State::known}; }

    bool operator==(const Value&) const = default;
};

// Empty for one that is unset. A real has the fewest digits that give its value again, and a pointer reads
// as "&a[4]".
std::string text_of(const Value& value, const wording::FindingContext& context);

// As the source calls it, or else "buffer3" for the third allocation.
std::string name_of(const machine::Region& region, wording::Sources& sources);

}  // namespace warpbook::simulator::tracing
