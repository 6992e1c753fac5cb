// Instructions that a kernel could do without.
#include "simulator/estimate/mendings.hpp"

namespace warpbook::simulator::estimate {
namespace {

using enum Quantity;
using Topic = report::Advice::Topic;

// With the time that its warps wait for other instructions.
Demand whole_demand(const Launched& launch, const SiteWork& site) {
    Demand demand = site.demand;
    demand[stall_cycles] = (site.stalls - site.memory_stalls).at(launch.cached.coldness);
    return demand;
}

Mending close_ranks(const Launched& launch) {
    Mending mending{launch.cached.load};
    if (launch.workload.occupancy.threads_per_block < machine::warp_size) return mending;
    for (const SiteWork& site : launch.workload.sites) {
        const double idle = site.executions > 0 ? site.idle_executions / site.executions : 0;
        if (idle < 0.25) continue;
        Demand demand = whole_demand(launch, site);
        for (const AccessWork& access : site.accesses) demand += access.demand.only(std::array{wavefronts});
        mending.load.demand = mending.load.demand - demand * idle;
        mending.add({Topic::divergence, launch.line_of(site.site),
                     "Warps diverge, and run this line with only some of their threads: share the work out "
                     "so that the "
                     "threads that come here fill whole warps.",
                     idle * site.demand[instructions]});
    }
    return mending;
}

Mending use_floats(const Launched& launch) {
    Mending mending{launch.cached.load};
    for (const SiteWork& site : launch.workload.sites) {
        if (site.demand[fp64] == 0 && !site.converts_doubles) continue;
        const Demand demand = whole_demand(launch, site);
        mending.load.demand = mending.load.demand - (site.converts_doubles ? demand : demand * 0.5);
        mending.load.demand[fp64] = 0;
        mending.add({Topic::double_precision, launch.line_of(site.site),
                     "This line computes in double precision: if floats are exact enough, use them, with "
                     "constants such as "
                     "0.5f and functions such as sqrtf.",
                     site.demand[fp64] + 4 * site.demand[special]});
    }
    return mending;
}

Mending avoid_division(const Launched& launch) {
    Mending mending{launch.cached.load};
    for (const SiteWork& site : launch.workload.sites) {
        if (!site.is_division) continue;
        mending.load.demand = mending.load.demand - whole_demand(launch, site) * 0.9;
        mending.add({Topic::slow_arithmetic, launch.line_of(site.site),
                     "A GPU has no instruction that divides integers: divide by a constant or a power of "
                     "two, or take the "
                     "row and the column from a grid of two dimensions.",
                     site.demand[instructions]});
    }
    return mending;
}

// An exact function is many instructions on one line, a few of them special.
Mending use_intrinsics(const Launched& launch) {
    std::map<std::pair<std::string, int>, Demand> lines;
    for (const SiteWork& site : launch.workload.sites) {
        if (site.is_division || site.converts_doubles || !site.accesses.empty() || site.executions == 0)
            continue;
        const report::Position where = launch.line_of(site.site);
        lines[{where.file, where.line}] += whole_demand(launch, site);
    }
    Mending mending{launch.cached.load};
    for (const auto& [where, demand] : lines) {
        if (demand[special] == 0 || demand[fp64] > 0 || demand[fp32] < 2 * demand[special]) continue;
        Demand saving = demand - demand * std::min(4 * demand[special] / demand[instructions], 1.0);
        saving[special] = 0;
        mending.load.demand = mending.load.demand - saving;
        mending.add({Topic::slow_arithmetic,
                     {where.first, where.second},
                     "Exact division and functions such as sinf and powf take many instructions each: if a "
                     "few bits less will "
                     "do, use __fdividef, rsqrtf, __sinf, __expf or __powf.",
                     saving[instructions]});
    }
    return mending;
}

}  // namespace

std::vector<Mending> mend_arithmetic(const Launched& launch) {
    return {close_ranks(launch), use_floats(launch), avoid_division(launch), use_intrinsics(launch)};
}

}  // namespace warpbook::simulator::estimate
