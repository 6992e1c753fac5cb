#include "simulator/detectors/detector.hpp"

#include <algorithm>

namespace warpbook::simulator::detectors {
namespace {

// By rank. Never destroyed, since static destructors still launch kernels.
std::multimap<int, DetectorFactory>& factories() {
    static auto* const all = new std::multimap<int, DetectorFactory>;
    return *all;
}

}  // namespace

void register_detector(int rank, DetectorFactory factory) {
    factories().emplace(rank, factory);
}

Detection::Detection(machine::Launch& launch, const wording::FindingContext& context, RuntimeFacts facts)
    : context(context), facts(std::move(facts)) {
    for (const auto& [rank, factory] : factories()) {
        if (auto detector = factory(*this)) launch.listen(*detectors_.emplace_back(std::move(detector)));
    }
}

report::Finding& Detection::add(report::Finding finding, std::vector<machine::Site> sites) {
    return candidates_.emplace_back(Candidate{std::move(finding), std::move(sites)}).finding;
}

std::optional<report::Finding> Detection::conclude() {
    for (const auto& detector : detectors_) detector->conclude();
    if (candidates_.empty()) return std::nullopt;
    const Candidate* root = &candidates_.front();
    for (const Candidate& candidate : candidates_) {
        if (candidate.explains(*root)) root = &candidate;
    }
    return root->finding;
}

// Threads that skip a barrier race before they are seen to be at the wrong one, and a read that comes too
// early looks uninitialised before the write that it races with has happened.
bool Detection::Candidate::explains(const Candidate& other) const {
    using enum report::Kind;
    if (finding.kind() == barrier)
        return other.finding.kind() == race || other.finding.kind() == uninitialized;
    return finding.kind() == race && other.finding.kind() == uninitialized &&
           std::ranges::find_first_of(sites, other.sites) != sites.end();
}

}  // namespace warpbook::simulator::detectors
