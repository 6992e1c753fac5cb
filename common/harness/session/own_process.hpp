// What the runner needs to know about in_own_process().
#pragma once

#include <optional>

namespace warpbook::harness {

// The one call that this process was started to make.
struct IsolatedCall {
    int test = 0;
    int call = 0;
};

std::optional<IsolatedCall> isolated_call();

// The call has gone well.
[[noreturn]] void end_isolated_call();

}  // namespace warpbook::harness
