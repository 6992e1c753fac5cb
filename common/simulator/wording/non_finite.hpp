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
    std::string thread{};
};

// `value` has arrived in `region`, or was printed if there is none.
report::Remark explain_non_finite(Sources& sources, const NonFiniteOrigin& origin, double value,
                                  const machine::Region* region);
report::Remark explain_non_finite_at_assertion(Sources& sources, const NonFiniteOrigin& origin);

}  // namespace warpbook::simulator::wording
