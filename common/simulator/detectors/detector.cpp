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

report::Finding& Detection::add(report::Finding finding, std::vector<machine::Culprit> culprits) {
    if (on_finding) on_finding(finding);
    return candidates_.emplace_back(Candidate{std::move(finding), std::move(culprits)}).finding;
}

report::Finding& Detection::add_race(report::Finding finding, const wording::Race& race) {
    const auto culprit = [&](const wording::Race::Party& party) {
        return machine::Culprit{party.site, party.thread, {{party.direction, race.place, race.bytes}}};
    };
    return add(std::move(finding), {culprit(race.earlier), culprit(race.later)});
}

std::optional<report::Finding> Detection::conclude() {
    for (const auto& detector : detectors_) detector->conclude();
    if (candidates_.empty()) return std::nullopt;
    const Candidate* root = &candidates_.front();
    for (const Candidate& candidate : candidates_) {
        if (candidate.explains(*root)) root = &candidate;
    }
    culprits = root->culprits;
    return root->finding;
}

// Threads that skip a barrier race before they are seen to be at the wrong one, and a read that comes too
// early looks uninitialised before the write that it races with has happened.
bool Detection::Candidate::explains(const Candidate& other) const {
    using enum report::Kind;
    if (finding.kind() == barrier)
        return other.finding.kind() == race || other.finding.kind() == uninitialized;
    return finding.kind() == race && other.finding.kind() == uninitialized &&
           std::ranges::any_of(other.culprits, [&](const machine::Culprit& reader) {
               return reader.touch && std::ranges::count(culprits, reader.site, &machine::Culprit::site) > 0;
           });
}

}  // namespace warpbook::simulator::detectors
