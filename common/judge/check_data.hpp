// A check's data files are compiled into it, so that an answer can open only those that a case gives it.
#pragma once

#include <vector>

#include "base/files.hpp"

namespace warpbook::judge {

// C++ that makes the folders' files known to data_file(); empty if there are none. Of two files with one
// name, the later folder's counts. Throws Error if they are too large.
std::string code_for_data(const std::vector<fs::path>& folders);

}  // namespace warpbook::judge
