// warp_specialised multiplies halves with a producer and consumers.
#include "exercises.hpp"
#include "harness/problems/half_product.hpp"
#include "tiles.hpp"

using namespace hopper;
using namespace half_product;

TEST_CASE("multiplies matrices of every shape") {
    multiplies(warp_specialised, {{128, 128, 64}, {1, 8, 8}, {3, 24, 136}, {137, 16, 24}, {9, 264, 72}});
}

// The simulated GPU has 8 multiprocessors, so a block that stays gets a second tile.
TEST_CASE("goes round its stages several times, and on to further tiles") {
    multiplies(warp_specialised, {{72, 40, 840}, {264, 520, 264}, {4096, 8, 8}});
}

TEST_CASE("uses wgmma and the tensor memory accelerator") {
    const Sizes sizes{128, 256, 320};
    follows_rules(warp_specialised, sizes, [&](const Observation& run) {
        uses_warpgroups(run, sizes.multiply_adds());
        moved_in_bulk(run, "a", sizeof(__half) * sizes.m * sizes.k);
        moved_in_bulk(run, "b", sizeof(__half) * sizes.n * sizes.k);
        warps_are_specialised(run);
    });
}

TEST_CASE("copes with the largest sizes") {
    copes_with_the_largest(warp_specialised);
}

TEST_CASE("is timed") {
    is_timed(warp_specialised,
             {{4096, 4096, 4096}, {1024, 1024, 1024}, {8192, 8192, 8192}, {5000, 3000, 2504}},
             /*is_sustained=*/true);
}
