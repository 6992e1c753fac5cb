// The remark on where a NaN or an infinity that has reached the host began.
#pragma once

#include "report/record/channel.hpp"
#include "simulator/machine/instructions/arithmetic/non_finite.hpp"
#include "simulator/wording/finding_context.hpp"

namespace warpbook::simulator::wording {

struct NonFiniteOrigin {
    machine::RealOperation operation{};
    report::Position where{};  // Line 0 in a library's kernel.
    machine::HostStack launched_at{};
    std::string thread{};  // Empty for a library's routine, whose operands are unknown too.
};

// How the value came to light.
struct NonFiniteFate {
    enum class Kind : std::uint8_t { copied, printed, returned, met_assertion };

    Kind kind = Kind::copied;
    const machine::Region* copied_from = nullptr;
};

report::Remark explain_non_finite(Sources& sources, const NonFiniteOrigin& origin, double value,
                                  NonFiniteFate fate);

}  // namespace warpbook::simulator::wording
