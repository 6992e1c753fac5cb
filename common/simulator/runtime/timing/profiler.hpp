// Adds up the estimated times of a program's work, for its profile.
#pragma once

#include <unordered_map>

#include "simulator/estimate/l2_cache.hpp"
#include "simulator/estimate/sampling.hpp"
#include "simulator/wording/source_lines/sources.hpp"

namespace warpbook::simulator::runtime {

class Profiler {
public:
    struct EstimatedLaunch {
        std::shared_ptr<const estimate::Sample> sample{};
        estimate::CachedLoad cached{};
        machine::Extent grid{};
        machine::Extent block{};
        machine::HostStack stack{};
        const report::CardConstants* card = nullptr;
        double seconds = 0;  // With the launch's own cost.
        bool is_in_graph = false;
    };

    void add(EstimatedLaunch launch);
    // `content` tells the data of one transfer from that of another.
    void add_transfer(double seconds, std::size_t content, bool is_upload, const machine::HostStack& stack);
    void add_other_work(double seconds) { other_seconds_ += seconds; }

    report::Profile profile(wording::Sources& sources, const report::CardConstants& card) const;

private:
    struct KernelTotal {
        EstimatedLaunch longest{};
        std::int64_t launches = 0;
        double seconds = 0;
    };
    // Uploads of what the device has had already, and the downloads that brought it to the host.
    struct RepeatedCopies {
        std::int64_t uploads = 0;
        double seconds = 0;
        machine::HostStack first{};
    };

    static report::KernelProfile profile_of(const KernelTotal& total, wording::Sources& sources);
    void advise_on_copies(report::Profile& profile, wording::Sources& sources) const;

    std::vector<KernelTotal> kernels_;
    double transfer_seconds_ = 0;
    double other_seconds_ = 0;
    std::unordered_map<std::size_t, double>
        transferred_;  // By content: the time of a download that is not yet blamed.
    RepeatedCopies repeated_;
};

}  // namespace warpbook::simulator::runtime
