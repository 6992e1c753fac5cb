// Why an answer ended the program before its check was finished.
#pragma once

#include <string_view>

#include "report/record/finding.hpp"
#include "toolchain/source.hpp"

namespace warpbook::judge {

// `output` is what the program printed. On a GPU that is the only trace of an error that CUDA_CHECK caught.
report::Finding early_exit(const toolchain::Source& source, int exit_code, std::string_view output);

}  // namespace warpbook::judge
