// What `warpbook bench` ends with.
#pragma once

#include "report/document/page.hpp"
#include "report/record/bench_run.hpp"

namespace warpbook::report {

// The card's ceilings, each version above its yardstick, the targets, and the figures that cannot be true.
void write_bench(Page& page, const BenchRun& run);

}  // namespace warpbook::report
