// Shows a fault in a CSR matrix: the offsets around it, and the first bad row, dense beside CSR.
#pragma once

#include <vector>

#include "csr_fault.hpp"
#include "report/record/picture.hpp"

namespace sparse {

// `got` may lack its columns and values.
std::vector<warpbook::report::Picture> pictures_of(const Fault& fault, const Matrix& got,
                                                   const Matrix& right);

}  // namespace sparse
