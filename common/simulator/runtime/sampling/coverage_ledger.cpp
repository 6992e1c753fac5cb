#include "simulator/runtime/sampling/coverage_ledger.hpp"

#include <algorithm>

namespace warpbook::simulator::runtime {
namespace {

void add_kernel(std::vector<Coverage::Kernel>& kernels, const Coverage::Kernel& added) {
    const auto same = std::ranges::find_if(
        kernels, [&](const Coverage::Kernel& one) { return one.launch.kernel == added.launch.kernel; });
    if (same == kernels.end()) {
        kernels.push_back(added);
    } else {
        same->traffic += added.traffic;
    }
}

Traffic at_most(Traffic traffic, std::uint64_t read, std::uint64_t written) {
    return {traffic.is_bounded, std::min(traffic.read, read), std::min(traffic.written, written)};
}

}  // namespace

void CoverageLedger::add_launch(const LaunchCount& launch, const BlockSample& sample) {
    for (const auto& [region, use] : sample.uses) {
        RegionUse& known = uses_[region];
        add_kernel(known.kernels, {launch, use.traffic});
        if (!known.repeat) known.repeat = use.repeat;
    }
}

Coverage CoverageLedger::of(std::uint64_t address, std::uint64_t bytes) const {
    Coverage coverage;
    for (const auto& [region, use] : uses_) {
        if (region->address != address) continue;
        coverage = {.filled = use.filled, .kernels = use.kernels, .repeat = use.repeat};
        for (const Coverage::Kernel& kernel : use.kernels) coverage.all += kernel.traffic;
    }
    std::map<const machine::Region*, std::pair<std::uint64_t, std::uint64_t>> exchanged;
    for (const Copy& copy : copies_) {
        if (copy.from.address - address < bytes) exchanged[copy.to.region].first += copy.bytes;
        if (copy.to.address - address < bytes) exchanged[copy.from.region].second += copy.bytes;
    }
    for (const auto& [region, moved] : exchanged)
        add_stand_in(coverage, region, moved.first, moved.second, address, bytes);
    return coverage;
}

void CoverageLedger::add_stand_in(Coverage& coverage, const machine::Region* region, std::uint64_t sent,
                                  std::uint64_t received, std::uint64_t address, std::uint64_t bytes) const {
    const auto use = uses_.find(region);
    // Where no kernel takes part, the copy is itself the work.
    if (use == uses_.end() || use->second.kernels.empty() || region->address == address) {
        coverage.all += {.read = sent, .written = received};
        return;
    }
    Traffic inside;
    std::uint64_t filled = use->second.filled;
    for (const Coverage::Kernel& kernel : use->second.kernels) {
        inside += kernel.traffic;
        add_kernel(coverage.kernels, {kernel.launch, at_most(kernel.traffic, sent, received)});
    }
    for (const Copy& copy : copies_) {
        // What is uploaded may be left as it is in part, as a fill may. Other copies go on with the work.
        const bool is_upload = !copy.from.region || copy.from.region->host_visible();
        if (copy.to.region == region) (is_upload ? filled : inside.written) += copy.bytes;
        if (copy.from.region == region && copy.to.address - address >= bytes && copy.to.region &&
            !copy.to.region->host_visible())
            inside.read += copy.bytes;
    }
    coverage.all += at_most(inside, sent, received);
    coverage.filled += std::min(filled, received);
}

}  // namespace warpbook::simulator::runtime
