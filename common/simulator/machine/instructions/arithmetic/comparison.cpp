// Comparing and choosing.
#include <cmath>

#include "simulator/machine/decoding/decoder.hpp"
#include "simulator/machine/instructions/arithmetic/per_thread.hpp"

namespace warpbook::simulator::machine {
namespace {
namespace comparison {

using std::uint32_t, std::uint64_t;

// A comparison is the set of outcomes that satisfy it.
enum Relation : std::uint8_t { less = 1, equal = 2, greater = 4, unordered = 8 };
// With a third operand, which is a predicate.
enum class Combination : std::uint8_t { with_and, with_or, with_xor, alone };

struct Modes {
    ptx::Type type{};
    ptx::Type source_type{};
    bool flush = false;
    std::uint8_t relations = 0;
    Combination combination = Combination::alone;
};

constexpr std::pair<std::string_view, int> comparisons[] = {
    {"eq", equal},
    {"ne", less | greater},
    {"lt", less},
    {"le", less | equal},
    {"gt", greater},
    {"ge", greater | equal},
    {"lo", less},
    {"ls", less | equal},
    {"hi", greater},
    {"hs", greater | equal},
    {"equ", equal | unordered},
    {"neu", less | greater | unordered},
    {"ltu", less | unordered},
    {"leu", less | equal | unordered},
    {"gtu", greater | unordered},
    {"geu", greater | equal | unordered},
    {"num", less | equal | greater},
    {"nan", unordered},
};

template <class T>
uint32_t relation(T a, T b) {
    const uint32_t ordered = (a < b ? less : 0) | (a == b ? equal : 0) | (a > b ? greater : 0);
    return ordered != 0 ? ordered : uint32_t{unordered};
}

template <class T>
uint32_t satisfies(T a, T b, uint32_t comparison) {
    return (relation(a, b) & comparison) != 0 ? 1 : 0;
}

uint32_t choose(uint32_t a, uint32_t b, uint32_t condition) {
    return condition != 0 ? a : b;
}

bool holds(const Modes& modes, const Inputs& in, int element) {
    const ptx::Type type = modes.source_type;
    if (type.is_floating()) {
        return satisfies(real_from_bits(in[0], type, modes.flush, element),
                         real_from_bits(in[1], type, modes.flush, element), modes.relations);
    }
    return type.is_signed() ? satisfies<std::int64_t>(in[0], in[1], modes.relations)
                            : satisfies(in[0], in[1], modes.relations);
}

bool combined(const Modes& modes, bool result, bool other) {
    switch (modes.combination) {
        case Combination::with_and: return result && other;
        case Combination::with_or: return result || other;
        case Combination::with_xor: return result != other;
        default: return result;
    }
}

// The second predicate is the opposite comparison, or that of the upper halves.
Outputs any_set_predicates(const Modes& modes, const Inputs& in) {
    const bool first = holds(modes, in, 0);
    const bool second = modes.source_type.count == 2 ? holds(modes, in, 1) : !first;
    return {combined(modes, first, in[2] != 0), combined(modes, second, in[2] != 0)};
}

Outputs set_value(const Modes& modes, const Inputs& in) {
    const int elements = modes.source_type.count;
    const int bytes = modes.type.bytes() / elements;
    const uint64_t truth = modes.type.is_floating() ? bits_from_real(1, modes.type, {}) : low_bytes(bytes);
    uint64_t result = 0;
    for (int element = 0; element < elements; ++element) {
        if (combined(modes, holds(modes, in, element), in[2] != 0)) result |= truth << (8 * bytes * element);
    }
    return result;
}

template <class T, std::uint8_t relations>
uint32_t are_related(T a, T b) {
    return ((relations & less) != 0 && a < b) | ((relations & equal) != 0 && a == b) |
           ((relations & greater) != 0 && a > b);
}

// Words decide most branches, so each of their comparisons has a loop of its own.
template <class T>
Handler comparison_of_words(std::uint8_t relations) {
    switch (relations) {
        case less: return lanewise<are_related<T, less>>;
        case equal: return lanewise<are_related<T, equal>>;
        case greater: return lanewise<are_related<T, greater>>;
        case less | equal: return lanewise<are_related<T, less | equal>>;
        case less | greater: return lanewise<are_related<T, less | greater>>;
        case greater | equal: return lanewise<are_related<T, greater | equal>>;
        default: return lanewise<satisfies<T>>;
    }
}

Handler vectorised_comparison(ptx::Type type, std::uint8_t relations) {
    if (type.is_floating()) {
        if (type.bits < 32) return nullptr;
        return type.bits == 64 ? lanewise<satisfies<double>> : lanewise<satisfies<float>>;
    }
    if (type.bits == 32)
        return type.is_signed() ? comparison_of_words<std::int32_t>(relations)
                                : comparison_of_words<uint32_t>(relations);
    if (type.bits == 16)
        return type.is_signed() ? lanewise<satisfies<std::int16_t>> : lanewise<satisfies<std::uint16_t>>;
    return type.is_signed() ? lanewise<satisfies<std::int64_t>> : lanewise<satisfies<uint64_t>>;
}

// setp and set.
void decode_compare(Decoder& decoder) {
    const bool sets_predicates = decoder.name() == "setp";
    Modes modes{.type = sets_predicates ? predicate_type : decoder.type(),
                .source_type = decoder.type(sets_predicates ? 0 : 1),
                .flush = decoder.take("ftz")};
    for (const auto& [name, relations] : comparisons) {
        if (decoder.take(name)) modes.relations = relations;
    }
    modes.combination = decoder.take_enum<Combination>({"and", "or", "xor"}).value_or(Combination::alone);
    const auto results = Decoder::elements(decoder.operand(0));
    unsupported_if(modes.relations == 0 || results.size() > 2);

    const Operand a = decoder.source(1, modes.source_type);
    const Operand b = decoder.source(2, modes.source_type);
    const bool alone = modes.combination == Combination::alone;
    const Operand third =
        alone ? decoder.constant(modes.relations, word_type) : decoder.source(3, predicate_type);
    const bool plain = sets_predicates && alone && !modes.flush && results.size() == 1;
    const Handler vectorised = plain ? vectorised_comparison(modes.source_type, modes.relations) : nullptr;
    const BoundHandler general = per_thread(sets_predicates ? any_set_predicates : set_value, modes);
    Op& op = decoder.emit(vectorised ? vectorised : general, Propagation::compute, {}, {a, b, third});
    for (const ptx::Operand& result : results) op.out.push_back(decoder.destination(result, modes.type));
}

// selp, and slct, which chooses by a sign.
void decode_select(Decoder& decoder) {
    const ptx::Type type = decoder.type();
    const Operand a = decoder.source(1, type);
    const Operand b = decoder.source(2, type);
    Operand condition{};
    if (decoder.name() == "selp") {
        condition = decoder.source(3, predicate_type);
    } else {
        condition = decoder.temporary(predicate_type);
        const Operand sign = decoder.source(3, decoder.type(1));
        const Modes modes{
            .source_type = decoder.type(1), .flush = decoder.take("ftz"), .relations = greater | equal};
        decoder.emit(per_thread(any_set_predicates, modes), Propagation::compute, {condition},
                     {sign, decoder.constant(0, word_type)});
    }
    const Operand to = decoder.destination(0, type);
    for (int row = 0; row < to.rows(); ++row) {
        decoder.emit(lanewise<choose>, Propagation::select, {to.word(row)},
                     {a.word(row), b.word(row), condition});
    }
}

const Family comparison_family = {
    {"setp", decode_compare},
    {"set", decode_compare},
    {"selp", decode_select},
    {"slct", decode_select},
};

}  // namespace comparison
}  // namespace

}  // namespace warpbook::simulator::machine
