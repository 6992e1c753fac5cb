// How the check of a PyTorch operator talks to the Python that it runs in. All its lines share one set of
// variables. They have `torch`, and the functions of Helpers in common/pytorch/checking.py.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpbook::harness::python {

// An exception ends the run with a finding, whose message starts with `occasion` if there is one.
void run(std::string_view code, std::string_view occasion = {});

// The value of an expression: as str() gives it; or, of a tensor, its elements in order.
std::string text_of(std::string_view expression);
std::vector<double> numbers_of(std::string_view expression);

// Whether the code raises an exception.
bool raises(std::string_view code);

}  // namespace warpbook::harness::python
