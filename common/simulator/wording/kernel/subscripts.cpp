// Subscripts that leave a row or a member, and indices that have wrapped round.
#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/wording/buffer.hpp"
#include "simulator/wording/kernel_findings.hpp"
#include "simulator/wording/source_lines/subscript_text.hpp"

namespace warpbook::simulator::wording {
namespace {

constexpr const char* unsigned_advice =
    "threadIdx and its kin are unsigned, and so is whatever is computed from them: store it in an int, and "
    "test "
    "that before you use it.";

const char* past_tense(Direction direction) {
    return std::array{"read", "wrote", "updated"}[static_cast<int>(direction)];
}

}  // namespace

report::Finding explain_subscript(const FindingContext& context, machine::Site site, machine::Thread thread,
                                  const machine::Subscript& subscript, std::int64_t index,
                                  const SubscriptText& text) {
    const bool is_row = subscript.dimension > 0;
    std::string what =
        fmt::format("{} with a {} of {}", subscript.array, is_row ? "column" : "subscript", grouped(index));
    if (!text.element.empty()) {
        what = text.element;
        if (text.subscript != std::to_string(index))
            what += fmt::format(", where {} is {}", text.subscript, grouped(index));
    }
    std::string message = fmt::format(
        "{} {} {}. But {}{} has only {}, numbered from 0 to {}.\n", capitalized(context.thread(thread)),
        subscript.direction ? past_tense(*subscript.direction) : "used", what, is_row ? "a row of " : "",
        subscript.array, counted(static_cast<std::int64_t>(subscript.extent), "element"),
        subscript.extent - 1);
    if (index > INT32_MAX && index <= UINT32_MAX) {
        message += fmt::format("That number is {} after an unsigned overflow. {}",
                               static_cast<std::int32_t>(index), unsigned_advice);
    } else {
        message += fmt::format(
            "A GPU does not notice, and takes whatever lies there: usually {}. Correct the "
            "subscript, or make the {} longer.",
            is_row                ? "an element of another row"
            : subscript.is_member ? "another member of the struct"
                                  : "other data",
            is_row ? "rows" : "array");
    }
    report::Cause cause = "out-of-bounds/leaves-row";
    if (!is_row)
        cause = subscript.is_member ? report::Cause("out-of-bounds/leaves-member")
                                    : report::Cause("out-of-bounds/leaves-array");
    return {cause, subscript.direction ? out_of_bounds_title(*subscript.direction) : "Out-of-bounds element",
            context.position(site), std::move(message)};
}

report::Finding explain_wrapped_index(const FindingContext& context, const machine::Fault& fault,
                                      const WrappedIndex& wrapped) {
    const Buffer buffer(context.sources, wrapped.place, fault.bytes);
    const std::int64_t used = wrapped.place.offset / wrapped.scale;
    const std::string access = fmt::format("{} {} {}[{}]", capitalized(context.thread(fault.thread)),
                                           past_tense(fault.direction), buffer.name(), used);
    report::Finding finding{"out-of-bounds/index-overflow",
                            out_of_bounds_title(fault.direction),
                            context.position(fault.site),
                            {},
                            buffer.history()};
    if (used > 0) {
        finding.cause = "out-of-bounds/unsigned-below-zero";
        finding.message = fmt::format(
            "{}. That index is {} after an unsigned overflow, and lies before the start of {}.\n{}", access,
            grouped(used - (1LL << 32)), buffer.name(), unsigned_advice);
    } else {
        finding.message = fmt::format(
            "{}. That index is what an overflow makes of {}, since an int holds at most {}.\nCompute the "
            "index in "
            "64 "
            "bits, and convert before you multiply: size_t(row) * width, not size_t(row * width).",
            access, grouped(used + (1LL << 32)), grouped(INT32_MAX));
    }
    return finding;
}

}  // namespace warpbook::simulator::wording
