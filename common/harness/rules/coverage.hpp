// Judges a sampled trial by what its blocks can reach.
#pragma once

namespace warpbook::harness {

// Fails if the launches cannot have gone once through each buffer that the trial demands.
void require_coverage();

}  // namespace warpbook::harness
