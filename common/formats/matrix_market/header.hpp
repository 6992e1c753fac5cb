// The banner and the line of sizes that open a Matrix Market file.
#pragma once

#include "formats/matrix_market/lines.hpp"
#include "formats/matrix_market/matrix_market.hpp"

namespace warpbook::matrix_market {

Header take_header(Lines& lines);

}  // namespace warpbook::matrix_market
