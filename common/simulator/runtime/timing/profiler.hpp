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
    void add_prefetch(double seconds) { transfer_seconds_ += seconds; }
    void add_other_work(double seconds) { other_seconds_ += seconds; }
    // What came before was a warm-up.
    void forget_times();

    report::Profile profile(wording::Sources& sources, const report::CardConstants& card) const;

private:
    // Uploads of data that has just been downloaded, or that the same kernel was given before.
    struct RepeatedCopies {
        std::int64_t uploads = 0;
        double seconds = 0;  // With those of the downloads.
        machine::HostStack first{};
    };
    struct KernelTotal {
        const ptx::Function* kernel = nullptr;
        EstimatedLaunch longest{};
        std::int64_t launches = 0;
        double seconds = 0;
        RepeatedCopies repeated{};
    };
    struct Upload {
        std::size_t content = 0;
        double seconds = 0;
        machine::HostStack stack{};
    };
    struct Content {
        double download_seconds = 0;  // Since its last upload.
        const ptx::Function* uploaded_for = nullptr;
    };

    static report::KernelProfile profile_of(const KernelTotal& total, wording::Sources& sources);
    void advise_on_copies(const KernelTotal& total, report::KernelProfile& profile,
                          wording::Sources& sources) const;

    std::vector<KernelTotal> kernels_;
    double transfer_seconds_ = 0;
    double other_seconds_ = 0;
    std::vector<Upload> uploads_;  // Since the last launch.
    std::unordered_map<std::size_t, Content> contents_;
    std::int64_t repeats_worth_advice_ = 2;  // A program's first may be after its warm-up.
};

}  // namespace warpbook::simulator::runtime
