// bug_proxy_fence scales a matrix whose tiles come and go by the tensor memory accelerator.
#include "exercises.hpp"
#include "reference.hpp"
#include "tiles.hpp"

using namespace hopper;

namespace {

MatrixJob job() {
    return {[](const float* in, float* out, int rows, int columns) {
                bug_proxy_fence(in, out, -2.5F, rows, columns);
            },
            [](const std::vector<float>& in, int, int) { return reference::scaled(in, -2.5F); }};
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
