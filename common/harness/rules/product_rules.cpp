// The rules on matrix products, and on fusing what comes between them.
#include <cmath>

#include "harness/rules.hpp"
#include "harness/rules/activity_facts.hpp"
#include "harness/rules/rule_support.hpp"
#include "harness/text.hpp"

namespace warpbook::harness::rule {

void stores_only(const Observation& run, std::size_t bytes, std::string_view advice) {
    if (!run.optimised) return;
    const AccessTotal stored = total_of(*run.optimised, {.direction = simulator::Direction::store});
    if (2 * stored.bytes <= 3 * bytes) return;
    report_breach({{"rule/not-fused", "Intermediate results go through memory"},
                   stored.busiest_line(),
                   text("kernels stored ", stored.bytes, " bytes in global memory, for a result of ", bytes,
                        " bytes.")},
                  advice);
}

void shares_tiles(const Observation& run, double multiply_adds, std::string_view advice) {
    if (!run.optimised) return;
    const AccessTotal loaded = total_of(*run.optimised, {.direction = simulator::Direction::load});
    const double each =
        std::round(1000.0 * static_cast<double>(loaded.bytes) / sizeof(float) / multiply_adds) / 1000;
    if (each <= 0.5) return;
    report_breach({{"rule/too-many-global-loads", "Too many loads from global memory"},
                   loaded.busiest_line(),
                   text(each,
                        " elements were loaded from global memory for each multiply-add, and this "
                        "exercise allows 0.5.")},
                  advice);
}

void uses_tensor_cores(const Observation& run, double multiply_adds, std::string_view advice) {
    if (!run.optimised) return;
    const std::uint64_t done = over_launches(*run.optimised, &simulator::LaunchCount::tensor_multiply_adds);
    if (2.0 * static_cast<double>(done) >= multiply_adds) return;
    report_breach({{"rule/tensor-cores-not-used", "The tensor cores are not used"},
                   {},
                   text("the tensor cores made ", done == 0 ? "none" : text("only ", done), " of the ",
                        static_cast<std::int64_t>(multiply_adds), " multiply-adds.")},
                  advice);
}

}  // namespace warpbook::harness::rule
