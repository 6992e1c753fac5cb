// tensor_cores multiplies 16-bit matrices on the tensor cores.
#include "support/product.hpp"

using namespace product;

TEST_CASE("multiplies matrices of every shape") {
    multiplies_every_shape(tensor_cores);
}

TEST_CASE("multiplies 16-bit matrices on the tensor cores") {
    follows_rules(tensor_cores, [](const Counted& counted) {
        rule::uses_tensor_cores(counted.run, counted.multiply_adds, "This exercise is about wmma::mma_sync.");
    });
}

TEST_CASE("is timed") {
    is_timed(tensor_cores);
}
