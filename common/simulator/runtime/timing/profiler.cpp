#include "simulator/runtime/timing/profiler.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/words.hpp"
#include "simulator/estimate/mendings.hpp"

namespace warpbook::simulator::runtime {
namespace {

using estimate::Quantity;
using report::Advice;

constexpr std::int64_t launches_worth_a_graph = 10;
constexpr std::size_t most_remembered_transfers = 1 << 16;

double peak_flops_for(const estimate::Demand& demand, const report::CardConstants& card) {
    const double lanes = demand[Quantity::tensor] > demand[Quantity::fp32] * machine::warp_size
                             ? card.tensor_lanes
                         : demand[Quantity::fp64] > demand[Quantity::fp32] ? card.fp64_lanes
                                                                           : card.fp32_lanes;
    return 2 * lanes * card.multiprocessors * card.clock_mhz * 1e6;
}

// "copy<float, 4>"
std::string name_with_arguments(std::string_view symbol) {
    const std::string full = machine::lasting_name(symbol);
    const std::size_t start = full.find(machine::source_name(symbol) + "<");
    const std::size_t end = full.rfind(">(");
    if (start == std::string::npos || end == std::string::npos || end < start || end - start > 80)
        return machine::source_name(symbol);
    return full.substr(start, end + 1 - start);
}

}  // namespace

void Profiler::add(EstimatedLaunch launch) {
    const ptx::Function* const kernel = &launch.sample->workload.program->kernel();
    auto total = std::ranges::find(kernels_, kernel, &KernelTotal::kernel);
    if (total == kernels_.end()) total = kernels_.insert(total, {kernel});
    ++total->launches;
    total->seconds += launch.seconds;
    if (launch.seconds > total->longest.seconds) total->longest = std::move(launch);

    // Two buffers may start out alike.
    for (const Upload& upload : uploads_) {
        const Content& content = contents_[upload.content];
        if (content.download_seconds == 0 && content.uploaded_for != kernel) continue;
        if (total->repeated.uploads++ == 0) total->repeated.first = upload.stack;
        total->repeated.seconds += upload.seconds + content.download_seconds;
    }
    for (const Upload& upload : std::exchange(uploads_, {}))
        contents_[upload.content] = {.uploaded_for = kernel};
}

void Profiler::add_transfer(double seconds, std::size_t content, bool is_upload,
                            const machine::HostStack& stack) {
    transfer_seconds_ += seconds;
    if (contents_.size() >= most_remembered_transfers) contents_.clear();
    if (!is_upload) contents_[content].download_seconds = seconds;
    if (is_upload && uploads_.size() < most_remembered_transfers)
        uploads_.push_back({content, seconds, stack});
}

void Profiler::forget_times() {
    kernels_.clear();
    transfer_seconds_ = other_seconds_ = 0;
    repeats_worth_advice_ = 1;
    for (auto& [hash, content] : contents_) content.download_seconds = 0;
}

report::KernelProfile Profiler::profile_of(const KernelTotal& total, wording::Sources& sources) {
    const EstimatedLaunch& launch = total.longest;
    const report::CardConstants& card = *launch.card;
    const estimate::Workload& workload = launch.sample->workload;
    const estimate::Occupancy& occupancy = workload.occupancy;
    const estimate::Demand& demand = launch.cached.load.demand;
    report::KernelProfile profile{
        .name = machine::source_name(workload.program->kernel().name),
        .where = sources.position(launch.stack),
        .launches = total.launches,
        .estimated_ms = 1e3 * total.seconds,
        .longest_ms = 1e3 * launch.seconds,
        .grid = launch.grid,
        .block = launch.block,
        .registers = occupancy.registers,
        .occupancy = occupancy.resident_blocks * occupancy.warps_per_block() * machine::warp_size /
                     card.threads_per_multiprocessor,
        .waves = occupancy.blocks / (occupancy.resident_blocks * card.multiprocessors),
        .flops = demand[Quantity::flops],
        .dram_bytes = demand[Quantity::dram_read_bytes] + demand[Quantity::dram_write_bytes],
        .peak_flops = peak_flops_for(demand, card)};
    estimate::KernelTime time = estimate::time_of(launch.cached.load, card);
    time[report::Bound::launch] = launch.seconds - time.seconds;
    profile.bound = time.bound();
    for (std::size_t at = 0; at < time.limits.size(); ++at)
        profile.limit_shares.at(at) = time.limits.at(at) / launch.seconds;

    std::map<machine::Site, report::Position> lines;
    const auto line_of = [&](machine::Site site) {
        const auto [known, is_new] = lines.try_emplace(site);
        if (is_new) known->second = sources.position(workload.program->lines(site));
        return known->second;
    };
    profile.advice = estimate::advice_for({workload, launch.cached, card, profile.where, line_of});
    if (profile.bound == report::Bound::launch && total.launches >= launches_worth_a_graph &&
        !launch.is_in_graph) {
        profile.advice.push_back(
            {Advice::Topic::short_launches, profile.where,
             fmt::format("Each of these {} launches takes longer to start than to run: do more in each, or "
                         "replay them from a graph.",
                         grouped(total.launches)),
             std::max(launch.seconds, card.call_us * 1e-6) / (time.seconds + card.graph_kernel_us * 1e-6)});
    }
    return profile;
}

// Its gain is the whole program's, so its place among the advice goes by the time that it saves.
void Profiler::advise_on_copies(const KernelTotal& total, report::KernelProfile& profile,
                                wording::Sources& sources) const {
    constexpr double least_share = 0.2;
    const RepeatedCopies& repeated = total.repeated;
    double all = transfer_seconds_ + other_seconds_;
    for (const KernelTotal& each : kernels_) all += each.seconds;
    if (repeated.uploads < repeats_worth_advice_ || repeated.seconds < least_share * all) return;
    const auto place = std::ranges::find_if(profile.advice, [&](const Advice& other) {
        return total.seconds * (1 - 1 / other.gain) < repeated.seconds;
    });
    profile.advice.insert(place, {Advice::Topic::repeated_copies, sources.position(repeated.first),
                                  "This copy takes data to the GPU that it has had before: keep the data on "
                                  "the device between launches.",
                                  all / std::max(all - repeated.seconds, total.seconds)});
}

report::Profile Profiler::profile(wording::Sources& sources, const report::CardConstants& card) const {
    report::Profile profile{.card = card.name,
                            .peak_bandwidth = card.memory_read_gb_s * 1e9,
                            .transfers_ms = 1e3 * transfer_seconds_,
                            .other_work_ms = 1e3 * other_seconds_};
    std::vector<machine::HostStack> stacks;
    std::map<std::string, int> namesakes;
    for (const KernelTotal& total : kernels_) {
        stacks.push_back(total.longest.stack);
        ++namesakes[machine::source_name(total.longest.sample->workload.program->kernel().name)];
    }
    sources.prepare(stacks);
    for (const KernelTotal& total : kernels_) {
        report::KernelProfile& kernel = profile.kernels.emplace_back(profile_of(total, sources));
        if (namesakes[kernel.name] > 1)
            kernel.name = name_with_arguments(total.longest.sample->workload.program->kernel().name);
        std::ranges::stable_sort(kernel.advice, std::greater{}, &Advice::gain);
        advise_on_copies(total, kernel, sources);
    }
    std::ranges::stable_sort(profile.kernels, std::greater{}, &report::KernelProfile::estimated_ms);
    return profile;
}

}  // namespace warpbook::simulator::runtime
