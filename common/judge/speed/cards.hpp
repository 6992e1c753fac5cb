// Card files: reading the one that a user names, and measuring this machine's GPU to make one.
#pragma once

#include "report/record/card_constants.hpp"
#include "toolchain/gpu.hpp"
#include "toolchain/toolchain.hpp"

namespace warpbook::judge {

// Both throw Error. A name is "h100", "h200" or a file's.
report::CardConstants card_named(const std::string& name);
report::CardConstants calibrate(const toolchain::Toolchain& toolchain, const toolchain::Gpu& gpu);

}  // namespace warpbook::judge
