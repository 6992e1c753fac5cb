// The lines of a Matrix Market file that follow its header.
#pragma once

#include <deque>

#include "formats/matrix_market/lines.hpp"
#include "formats/matrix_market/matrix_market.hpp"

namespace warpbook::matrix_market {

struct MatrixEntry {
    int row = 0;  // From 0.
    int column = 0;
    float value = 0;
};

// As listed, with no mirror images. A deque grows with what the file holds, whatever its header claims, and
// never needs room for two copies.
std::deque<MatrixEntry> take_entries(Lines& lines, const Header& header);

}  // namespace warpbook::matrix_market
