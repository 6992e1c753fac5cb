#include "simulator/wording/non_finite.hpp"

#include <fmt/format.h>

#include "simulator/wording/buffer.hpp"

namespace warpbook::simulator::wording {
namespace {

std::string real_text(double value) {
    if (std::isnan(value)) return "NaN";
    if (std::isinf(value)) return value < 0 ? "-infinity" : "infinity";
    return fmt::format("{:.7g}", value);
}

std::string formula_of(const machine::RealOperation& operation) {
    // Instructions, as the source would spell them.
    static constexpr std::pair<std::string_view, const char*> patterns[] = {
        {"add", "{} + {}"},  {"sub", "{} - {}"},      {"mul", "{} * {}"},
        {"div", "{} / {}"},  {"fma", "{} * {} + {}"}, {"rcp", "1 / {}"},
        {"ex2", "exp2({})"}, {"lg2", "log2({})"},     {"cvt", "a conversion of {}"},
    };
    std::array<std::string, 3> operands;
    std::string list;
    for (int i = 0; i < operation.operand_count; ++i)
        list += (i == 0 ? "" : ", ") + (operands[i] = real_text(operation.operands[i]));
    for (const auto& [name, pattern] : patterns) {
        if (name == operation.name)
            return fmt::format(fmt::runtime(pattern), operands[0], operands[1], operands[2]);
    }
    return fmt::format("{}({})", operation.name, list);
}

constexpr const char* scale_down = "Scale the values down, or use a wider type.";

std::string too_large(ptx::Type type, std::string_view remedy) {
    const bool is_half = type.bits == 16 && type.of == ptx::Type::Class::real;
    const char* const limit = type.bits == 64 ? "a double, which ends at 1.8e+308"
                              : is_half       ? "a half, which ends at 65504"
                                              : "a float, which ends at 3.4e+38";
    return fmt::format("The true result is too large for {}. {}", limit, remedy);
}

std::string advice_on(const machine::RealOperation& operation) {
    const auto is = [&](std::string_view part) {
        return operation.name.find(part) != std::string_view::npos;
    };
    const std::span operands(operation.operands.data(), operation.operand_count);
    if (std::ranges::any_of(operands, [](double value) { return std::isinf(value); }))
        return "That has no value. Treat the case in which the infinity is still there by itself.";
    if ((is("div") || is("rcp") || is("mod") || is("rsqrt")) && operands.back() == 0)
        return "Find out why the divisor is 0, and treat that case by itself.";
    if (is("sqrt") && operands[0] < 0)
        return "If rounding has pushed the value below 0, clamp it first, or use a formula that does not "
               "subtract.";
    if ((is("log") || is("lg2")) && operands[0] <= 0) return "A logarithm needs a value above 0.";
    if (std::isnan(operation.result) || operands[0] == 0) return "The function is not defined there.";
    return too_large(
        operation.type,
        is("exp") || is("ex2")
            ? "If you divide by a sum of such terms, first subtract the largest exponent from each."
            : scale_down);
}

std::string fate_text(Sources& sources, NonFiniteFate fate) {
    switch (fate.kind) {
        using enum NonFiniteFate::Kind;
        case copied: return "reached the host from " + Buffer(sources, *fate.copied_from).name();
        case printed: return "was printed";
        case returned: return "was returned to the host";
        default: return "was in use when the assertion failed";
    }
}

std::string beginning_of(const NonFiniteOrigin& origin) {
    const machine::RealOperation& operation = origin.operation;
    if (origin.thread.empty()) {
        return fmt::format("{} was given finite values and got {}. {}", operation.name,
                           real_text(operation.result), too_large(operation.type, scale_down));
    }
    return fmt::format("{} computed {} and got {}. {}", origin.thread, formula_of(operation),
                       real_text(operation.result), advice_on(operation));
}

}  // namespace

report::Remark explain_non_finite(Sources& sources, const NonFiniteOrigin& origin, double value,
                                  NonFiniteFate fate) {
    return {origin.where.line != 0 ? origin.where : sources.position(origin.launched_at),
            fmt::format("{} {}. It began here, where {}", std::isnan(value) ? "A NaN" : "An infinity",
                        fate_text(sources, fate), beginning_of(origin))};
}

}  // namespace warpbook::simulator::wording
