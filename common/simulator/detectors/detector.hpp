// What a detector of mistakes in kernels is, and how it joins each launch. bad_waits.cpp is a short example.
#pragma once

#include <any>
#include <deque>
#include <functional>
#include <memory>
#include <typeindex>

#include "report/record/channel.hpp"
#include "simulator/detectors/footprint.hpp"
#include "simulator/wording/kernel_findings.hpp"
#include "simulator/wording/other_device.hpp"

namespace warpbook::simulator::detectors {

// What the runtime knows about a launch, and the machine does not.
struct RuntimeFacts {
    bool optimised = false;  // The optimiser loads ahead of guards, which would look like races.
    bool is_for_hopper = false;
    // Whether a host address is that of a __device__ or __constant__ variable.
    std::function<bool(std::uint64_t)> is_symbol = [](std::uint64_t) { return false; };
    // Gives nothing for a region that the launch's device can reach. Unset while only one device is in use.
    std::function<std::optional<wording::MissingAccess>(const machine::Region&)> missing_access{};
    // Set if the launch may start before that kernel has ended.
    std::shared_ptr<const EarlierKernel> overlaps{};
};

class Detector;

// One launch's detectors, and what they have found.
class Detection {
public:
    // Has each registered detector that applies listen to the launch.
    Detection(machine::Launch& launch, const wording::FindingContext& context, RuntimeFacts facts = {});

    // The finding can still be added to until the launch ends.
    report::Finding& add(report::Finding finding, std::vector<machine::Culprit> culprits = {});
    report::Finding& add_race(report::Finding finding, const wording::Race& race);
    bool has_findings() const { return !candidates_.empty(); }
    // Call it when the launch has ended. Returns the first finding, unless a later one explains that.
    std::optional<report::Finding> conclude();

    // The launch's only one of that type, for detectors that need the same record.
    template <class Record>
    Record& shared() {
        std::any& kept = shared_[typeid(Record)];
        return kept.has_value() ? std::any_cast<Record&>(kept) : kept.emplace<Record>();
    }

    const wording::FindingContext& context;
    const RuntimeFacts facts;
    std::optional<report::NotJudged> not_judged;
    std::vector<report::Remark> remarks;
    Footprint footprint;
    std::vector<machine::Culprit> culprits;                  // Of the finding that `conclude` has returned.
    std::function<void(const report::Finding&)> on_finding;  // Hears of each as it is added.

private:
    struct Candidate {
        report::Finding finding;
        std::vector<machine::Culprit> culprits;

        bool explains(const Candidate& other) const;
    };

    std::map<std::type_index, std::any> shared_;
    std::vector<std::unique_ptr<Detector>> detectors_;
    std::deque<Candidate> candidates_;
};

// A detector overrides the Observer's events that it needs. Each launch gets a new one.
class Detector : public machine::Observer {
public:
    explicit Detector(Detection& detection) : detection_(detection), context_(detection.context) {}

    // A detector that is not for every launch declares its own.
    static bool applies_to(const RuntimeFacts&) { return true; }
    // The launch has ended.
    virtual void conclude() {}

protected:
    Detection& detection_;
    const wording::FindingContext& context_;
};

using DetectorFactory = std::unique_ptr<Detector> (*)(Detection&);
void register_detector(int rank, DetectorFactory factory);

// Each detector's file defines one of these. Detectors hear of an event in rising order of rank, so when two
// find something in one event, the lower rank gives the verdict.
template <class SomeDetector>
struct Registration {
    explicit Registration(int rank) {
        register_detector(rank, [](Detection& detection) -> std::unique_ptr<Detector> {
            return SomeDetector::applies_to(detection.facts) ? std::make_unique<SomeDetector>(detection)
                                                             : nullptr;
        });
    }
};

}  // namespace warpbook::simulator::detectors
