// What a check demands of a result. The first expectation that fails ends the run with a finding.
#pragma once

#include <initializer_list>
#include <string_view>

#include "harness/buffers.hpp"
#include "harness/buffers/element.hpp"
#include "harness/tolerance.hpp"
#include "report/record/cause.hpp"

namespace warpbook::harness {

// What a typical mistake gives. If the answer gives just that, the verdict shows the explanation:
// {"This is what you get if red and blue are swapped.", reference::gray(swapped)}
struct Alternative {
    std::string_view explanation;
    Values values;
    report::Cause cause = "wrong-result/typical-mistake";
};
using Alternatives = std::initializer_list<Alternative>;

// These wait for the whole device, then look for CUDA errors, changed inputs and writes outside any buffer,
// and then compare. `expected` is a vector or one number, of any numeric type. NaN equals nothing.
void expect_equal(const Buffer& result, Values expected, Alternatives alternatives = {});
void expect_close(const Buffer& result, Values expected, const Tolerance& tolerance,
                  Alternatives alternatives = {});

// The same for what the answer returned: expect_equal("the count", count_positive(...), 17).
void expect_equal(std::string_view name, Values result, Values expected, Alternatives alternatives = {});
void expect_close(std::string_view name, Values result, Values expected, const Tolerance& tolerance,
                  Alternatives alternatives = {});

// A wrong result with this message, in whole sentences, unless the condition holds. It makes no CUDA call.
void expect(bool condition, std::string_view message, report::Cause cause = "wrong-result/expectation");

// The host may read this pinned or managed buffer now: the answer has waited for its own work. Call it
// straight after the answer, before anything else waits for the device.
void expect_ready(const Buffer& result);

}  // namespace warpbook::harness
