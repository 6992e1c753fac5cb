// tma_copy copies a matrix through shared memory, with the tensor memory accelerator.
#include "exercises.hpp"
#include "tiles.hpp"

using namespace hopper;

namespace {

MatrixJob job() {
    return {tma_copy, [](const std::vector<float>& in, int, int) { return in; }};
}

}  // namespace

TEST_CASE("is right for matrices of every shape") {
    job().is_right_for({{16, 256}, {1, 4}, {9, 12}, {37, 260}, {3, 1028}, {300, 8}});
}

TEST_CASE("moves its tiles with the tensor memory accelerator") {
    job().uses_the_accelerator();
}

TEST_CASE("copes with the largest sizes") {
    job().copes_with_the_largest();
}

TEST_CASE("is timed") {
    job().is_timed();
}
