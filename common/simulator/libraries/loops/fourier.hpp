// Discrete Fourier transforms on the host, of any length, in double precision and without scaling.
#pragma once

#include <span>

#include "simulator/libraries/loops/dense.hpp"

namespace warpbook::simulator::libraries {

// The values are whole transforms, one after another, and a complex number is two of them. `lengths` has the
// slowest dimension first, and `sign` is that of the exponent.
Values complex_transform(Values values, std::span<const std::int64_t> lengths, int sign);
// A real signal's spectrum is symmetric, so only n / 2 + 1 of the last dimension's n numbers are kept.
Values spectrum_of(const Values& signal, std::span<const std::int64_t> lengths);
Values signal_of(Values spectrum, std::span<const std::int64_t> lengths);

}  // namespace warpbook::simulator::libraries
