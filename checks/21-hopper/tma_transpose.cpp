// tma_transpose transposes a matrix whose tiles come and go by the tensor memory accelerator.
#include "exercises.hpp"
#include "reference.hpp"
#include "tiles.hpp"

using namespace hopper;

namespace {

MatrixJob job() {
    return {tma_transpose, reference::transposed, true};
}

}  // namespace

TEST_CASE("is right for matrices of every shape") {
    job().is_right_for({{32, 32}, {4, 4}, {8, 12}, {36, 260}, {132, 68}, {300, 4}});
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
