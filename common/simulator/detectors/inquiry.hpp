// What the detectors know about one launch, and which of their findings is its root cause.
#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "report/record/channel.hpp"
#include "simulator/wording/wording.hpp"

namespace warpbook::simulator::detectors {

class Inquiry {
public:
    Inquiry(Sources& sources, const machine::Launch& launch, machine::HostStack launched_at)
        : sources(sources), launch(launch), launched_at_(std::move(launched_at)) {}

    // The launch's own line stands in where the kernel is a library's.
    report::Position position(machine::Site site) const { return position(launch.program, site); }
    report::Position position(const machine::Program& program, machine::Site site) const;
    report::Position launch_position() const { return sources.position(launched_at_); }
    std::string thread(machine::Thread thread) const;

    // `sites` are the instructions involved. The finding can still be added to until the launch ends.
    report::Finding& add(report::Finding finding, std::vector<machine::Site> sites = {});
    // The first finding, unless a later one explains it.
    std::optional<report::Finding> root_cause() const;

    Sources& sources;
    const machine::Launch& launch;
    std::optional<report::NotJudged> not_judged;
    // Whether a host address is the stand-in of a __device__ or __constant__ variable.
    std::function<bool(std::uint64_t)> is_symbol = [](std::uint64_t) { return false; };

private:
    struct Clue {
        report::Finding finding;
        std::vector<machine::Site> sites;

        bool explains(const Clue& other) const;
    };

    machine::HostStack launched_at_;
    std::deque<Clue> clues_;
};

class Detector : public machine::Observer {
public:
    explicit Detector(Inquiry& inquiry) : inquiry_(inquiry) {}

    // The launch has ended.
    virtual void conclude() {}

protected:
    Inquiry& inquiry_;
};

// One for each family of mistake.
std::unique_ptr<Detector> detect_bad_addresses(Inquiry& inquiry);
std::unique_ptr<Detector> detect_undefined_values(Inquiry& inquiry);
std::unique_ptr<Detector> detect_races(Inquiry& inquiry);
std::unique_ptr<Detector> detect_copies_in_flight(Inquiry& inquiry);
std::unique_ptr<Detector> detect_bad_waits(Inquiry& inquiry);
std::unique_ptr<Detector> detect_halts(Inquiry& inquiry);

std::vector<std::unique_ptr<Detector>> all_detectors(Inquiry& inquiry, bool with_races = true);

}  // namespace warpbook::simulator::detectors
