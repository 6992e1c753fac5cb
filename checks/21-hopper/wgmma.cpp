// wgmma multiplies halves with warpgroups, from tiles that the tensor memory accelerator brings.
#include "exercises.hpp"
#include "harness/problems/half_product.hpp"
#include "tiles.hpp"

using namespace hopper;
using namespace half_product;

TEST_CASE("multiplies matrices of every shape") {
    multiplies(wgmma, {{128, 128, 64}, {1, 8, 8}, {3, 24, 136}, {137, 16, 24}, {9, 264, 72}});
}

TEST_CASE("goes round its stages several times") {
    multiplies(wgmma, {{72, 40, 584}});
}

TEST_CASE("uses wgmma and the tensor memory accelerator") {
    const Sizes sizes{128, 256, 320};
    follows_rules(wgmma, sizes, [&](const Observation& run) {
        uses_warpgroups(run, sizes.multiply_adds());
        moved_in_bulk(run, "a", sizeof(__half) * sizes.m * sizes.k);
        moved_in_bulk(run, "b", sizeof(__half) * sizes.n * sizes.k);
    });
}

TEST_CASE("copes with the largest sizes") {
    copes_with_the_largest(wgmma);
}

TEST_CASE("is timed") {
    is_timed(wgmma, {{4096, 4096, 4096}}, /*is_sustained=*/true);
}
