#include "simulator/ptx/module.hpp"

#include <utility>

namespace warpbook::simulator::ptx {

std::optional<Type> type_named(std::string_view name) {
    using enum Type::Class;
    static constexpr std::pair<std::string_view, Type> types[] = {
        {"b32", {bits, 32}},         {"u32", {unsigned_, 32}},     {"s32", {signed_, 32}},
        {"b64", {bits, 64}},         {"u64", {unsigned_, 64}},     {"s64", {signed_, 64}},
        {"b16", {bits, 16}},         {"u16", {unsigned_, 16}},     {"s16", {signed_, 16}},
        {"b8", {bits, 8}},           {"u8", {unsigned_, 8}},       {"s8", {signed_, 8}},
        {"f32", {real, 32}},         {"f64", {real, 64}},          {"pred", {predicate, 1}},
        {"f16", {real, 16}},         {"f16x2", {real, 16, 2}},     {"bf16", {bfloat, 16}},
        {"bf16x2", {bfloat, 16, 2}}, {"tf32", {tensor_float, 32}}, {"b128", {bits, 128}},
    };
    for (const auto& [spelling, type] : types) {
        if (spelling == name) return type;
    }
    return std::nullopt;
}

}  // namespace warpbook::simulator::ptx
