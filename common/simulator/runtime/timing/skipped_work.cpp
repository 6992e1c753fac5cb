#include "simulator/runtime/timing/skipped_work.hpp"

#include "simulator/machine/decoding/value_use.hpp"
#include "simulator/runtime/sampling/instruction_limit.hpp"

namespace warpbook::simulator::runtime {
namespace {

constexpr std::uint64_t instructions_of_a_short_launch = 2'000'000;
constexpr std::uint64_t instructions_of_all_launches = 20'000'000;
// The host decides by a download this small, such as a count or a residual. A larger one is data.
constexpr std::uint64_t bytes_of_a_decision = 1024;

}  // namespace

bool SkippedWork::skips(const estimate::Sample& sample) {
    const estimate::Workload& workload = sample.workload;
    if (host_has_missing_value_ || !workload.is_complete) end_inconclusively();
    bool lacks_values = false;
    for (const estimate::SiteWork& site : workload.sites) {
        for (const estimate::AccessWork& access : site.accesses) {
            if (access.direction != Direction::load || !incomplete_.contains(access.buffer)) continue;
            if (machine::follow_value(*workload.program, site.site).addresses) end_inconclusively();
            lacks_values = true;
        }
    }
    const bool is_skipped = lacks_values || sample.instructions > instructions_of_a_short_launch ||
                            (instructions_ += sample.instructions) > instructions_of_all_launches;
    for (const estimate::BufferWork& work : workload.buffers) {
        if (is_skipped && work.is_written) incomplete_.insert(work.buffer);
    }
    return is_skipped;
}

void SkippedWork::has_run(const Work& work, const detectors::Footprint& footprint) {
    const bool lacks_values = std::ranges::any_of(footprint, [&](const auto& touched) {
        return incomplete_.contains(touched.first) && touched.second[Direction::load].size() > 0;
    });
    for (const auto& [region, touches] : footprint) {
        const std::uint64_t written = touches[Direction::store].size();
        if (lacks_values && written > 0) incomplete_.insert(region);
        if (!lacks_values && written >= region->bytes) incomplete_.erase(region);
    }
    if (lacks_values && work.kind == Step::Kind::download && work.bytes <= bytes_of_a_decision)
        host_has_missing_value_ = true;
}

}  // namespace warpbook::simulator::runtime
