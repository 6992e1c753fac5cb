// What the checks of the two operators share. The variables `gate` and `up` hold their inputs, in Python.
#pragma once

#include <string_view>

#include "harness/harness.hpp"
#include "harness/python.hpp"

namespace operators {

using namespace warpbook::harness;

// Loads the answer, and seeds PyTorch. After it, `swiglu` is the answer's operator and `reference` is
// PyTorch's.
void start();

// Calls `check` with new inputs each time: of many shapes, of each dtype, and with strides of each kind.
void for_every_input(Work check);

// Holds a tensor of the answer's to one that PyTorch computed in double. `magnitude` is that of the terms in
// it.
void expect_like(std::string_view name, std::string_view expected, std::string_view magnitude,
                 Alternatives alternatives = {});

// The answer's own kernels did the work, in PyTorch's stream, and left the host free.
void is_own_work(const Observation& run, int results);

// Calls the operator with so many inputs, each of over 2^31 halves.
void copes_with_the_largest(std::string_view name, int inputs);

// Only on a GPU. `answer` and `yardstick` are lines of Python, and `arrays` is how many the answer must move.
void is_timed(std::string_view answer, std::string_view yardstick, int arrays);

}  // namespace operators
