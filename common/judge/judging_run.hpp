// The three runs of one answer: detect and count in the simulator, and measure if there is a GPU.
#pragma once

#include "judge/judge.hpp"
#include "toolchain/source.hpp"

namespace warpbook::judge {

// Adds what the runs find to `result`. Throws toolchain::Mistake if the answer does not build, and Error.
void run_answer(const Judge& judge, const toolchain::Toolchain& toolchain, const Answer& answer,
                const std::vector<toolchain::Source>& sources, report::Result& result);

}  // namespace warpbook::judge
