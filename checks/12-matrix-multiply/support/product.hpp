// What the checks of chapter 12 share. All but the last compute the same product, and differ in their
// rules. An Element is a float or a __half.
#pragma once

#include <functional>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "exercises.hpp"
#include "harness/harness.hpp"

namespace product {

using namespace warpbook::harness;

template <typename Element>
using Answer = void (*)(const Element* a, const Element* b, float* c, int m, int n, int k);

struct Sizes {
    int m = 0;
    int n = 0;
    int k = 0;
};

Cases<Sizes> each_product(std::initializer_list<Sizes> all);

// From -25 to 25, without 0. Their sums are exact in any order, and easy to read.
std::vector<float> whole_numbers(int count);

// A product that is large enough for its counts to show the technique.
struct Counted {
    Observation run;
    double multiply_adds = 0;
};

// Empty, tiny, thin, ragged on each side, and with rows of every alignment. Then the launches for the largest
// sizes.
template <typename Element>
void multiplies_every_shape(Answer<Element> answer);

// Also demands the precision of a float, and that the answer's own kernels did the work.
template <typename Element>
void follows_rules(Answer<Element> answer, const std::function<void(const Counted&)>& rules);

// Beside the CPU on small matrices, and beside cuBLAS on large ones.
template <typename Element>
void is_timed(Answer<Element> answer);

// Rules. Their loads are elements, whatever the width of the instruction.
void shares_tiles(const Counted& counted);
void reuses_registers(const Counted& counted);
void copies_asynchronously(const Counted& counted);
void double_buffers(const Counted& counted);
void show_loads(const Counted& counted, int element_bytes);

}  // namespace product
