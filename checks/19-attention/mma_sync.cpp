// mma_sync multiplies halves on the tensor cores, from tiles that cause no bank conflicts.
#include "exercises.hpp"
#include "harness/problems/half_product.hpp"

using namespace warpbook::harness;
using namespace half_product;

TEST_CASE("multiplies matrices of every shape") {
    multiplies_every_shape(mma_sync);
}

TEST_CASE("uses the tensor cores, and every bank of shared memory") {
    follows_rules(mma_sync, {128, 256, 320}, [](const Observation& run) {
        rule::uses_shared_memory(run);
        rule::no_bank_conflicts(
            run, 1.25,
            "ldmatrix reads the same 16 bytes of 8 rows at once. Swizzle the tile, so that "
            "those lie in different banks.");
    });
}

TEST_CASE("copes with the largest sizes") {
    copes_with_the_largest(mma_sync);
}

TEST_CASE("is timed") {
    is_timed(mma_sync, {{4096, 4096, 4096}});
}
