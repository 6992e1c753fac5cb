#include "simulator/detectors/inquiry.hpp"

#include <algorithm>

namespace warpbook::simulator::detectors {

report::Position Inquiry::position(const machine::Program& program, machine::Site site) const {
    const report::Position own = sources.position(program.lines(site));
    return own.line != 0 ? own : launch_position();
}

std::string Inquiry::thread(machine::Thread thread) const {
    return thread_name(thread, launch.configuration.grid, launch.configuration.block);
}

report::Finding& Inquiry::add(report::Finding finding, std::vector<machine::Site> sites) {
    return clues_.emplace_back(Clue{std::move(finding), std::move(sites)}).finding;
}

std::optional<report::Finding> Inquiry::root_cause() const {
    if (clues_.empty()) return std::nullopt;
    const Clue* root = &clues_.front();
    for (const Clue& clue : clues_) {
        if (clue.explains(*root)) root = &clue;
    }
    return root->finding;
}

// Threads that skip a barrier race before they are seen to be at the wrong one, and a read that comes too
// early looks uninitialised before the write that it races with has happened.
bool Inquiry::Clue::explains(const Clue& other) const {
    using enum report::Kind;
    if (finding.kind() == barrier)
        return other.finding.kind() == race || other.finding.kind() == uninitialized;
    return finding.kind() == race && other.finding.kind() == uninitialized &&
           std::ranges::find_first_of(sites, other.sites) != sites.end();
}

std::vector<std::unique_ptr<Detector>> all_detectors(Inquiry& inquiry, bool with_races) {
    std::vector<std::unique_ptr<Detector>> all;
    for (const auto make : {detect_bad_addresses, detect_undefined_values, detect_bad_waits, detect_halts})
        all.push_back(make(inquiry));
    if (!with_races) return all;
    // In this order, since a copy in flight is also a race, and says more.
    all.push_back(detect_copies_in_flight(inquiry));
    all.push_back(detect_races(inquiry));
    return all;
}

}  // namespace warpbook::simulator::detectors
