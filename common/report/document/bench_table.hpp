// What `warpbook bench` ends with.
#pragma once

#include "report/document/document.hpp"
#include "report/record/bench_run.hpp"

namespace warpbook::report {

// The card's ceilings, each version above its yardstick, the targets, and the figures that cannot be true.
void write_bench(Document& document, const BenchRun& run);

}  // namespace warpbook::report
