#include "simulator/machine/execution/progress_watch.hpp"

#include <algorithm>

#include "simulator/machine/execution/warp.hpp"
#include "simulator/machine/instructions/lanewise.hpp"

namespace warpbook::simulator::machine {
namespace {

constexpr std::uint64_t instructions_per_sample = 20'000;
// A block that has just started does some real work, even on its way into an endless loop.
constexpr std::uint32_t samples_ignored = 2;
constexpr std::uint32_t samples_needed = 24;
constexpr std::uint32_t deepest_sampled_call = 32;
constexpr std::uint64_t instructions_per_new_place = 10'000;
constexpr std::size_t changed_places_needed = 256;
constexpr int reached_bits = 27;

// A comparison's operands stay in their rows after it has run. Floats of one sign are ordered as their bits
// are.
std::uint64_t distance_in(const Warp& warp, const Frame& frame, const Op& op, int lane) {
    const auto value = [&](const Operand& in) {
        const Row* rows = in.row.bank == RowId::Bank::constants ? &frame.function->constants[in.row.index]
                          : in.row.bank == RowId::Bank::frame
                              ? &warp.registers[in.row.in_frame_at(frame.base)]
                              : &warp.registers[in.row];
        return in.bytes == 8 ? lane_value<std::uint64_t>(rows, lane) : rows[0][lane];
    };
    // With a sign, so that an unsigned counter which has passed zero moves away from it.
    const std::uint64_t difference = (value(op.in[0]) - value(op.in[1])) << (64 - 8 * op.in[0].bytes);
    return std::min(difference, -difference);
}

}  // namespace

void ProgressWatch::Trend::add(std::uint64_t latest) {
    if (samples++ > 0) {
        falls += latest < distance ? 1 : 0;
        rises += latest > distance ? 1 : 0;
    }
    distance = latest;
}

// A loop's start, or a step past its end, is a rise. A loop inside an endless one has many.
bool ProgressWatch::Trend::closes_in() const {
    return rises <= 2 && falls > 8 * rises;
}

void ProgressWatch::restart() {
    warps_.clear();
    counts_new_memory_ = false;
    new_places_ = 0;
}

void ProgressWatch::turn_ended(const Warp& warp, std::uint64_t instructions) {
    WatchedWarp& watched = warps_[&warp];
    watched.ran_before = watched.ran_before || !counts_new_memory_;
    watched.since_sample += instructions;
    if (watched.since_sample < instructions_per_sample) return;
    watched.since_sample = 0;
    if (++watched.samples > samples_ignored) sample(warp, watched);
}

void ProgressWatch::sample(const Warp& warp, WatchedWarp& watched) {
    warp.for_each_path([&](const Frame& innermost, Mask lanes) {
        const int lane = first_lane(lanes);
        for (const Frame* frame = &innermost; frame; frame = frame->caller) {
            if (frame->depth > deepest_sampled_call) continue;
            for (const std::uint32_t at : comparisons_in(*frame->function)) {
                watched.trends[{frame->first_site + at, lane}].add(
                    distance_in(warp, *frame, frame->function->code[at], lane));
            }
        }
    });
}

const std::vector<std::uint32_t>& ProgressWatch::comparisons_in(const Function& function) {
    const auto [found, is_new] = comparisons_.try_emplace(&function);
    for (std::uint32_t at = 0; is_new && at < function.code.size(); ++at) {
        const Op& op = function.code[at];
        if (op.propagation == Propagation::compute && op.out.size() > 0 && op.out[0].bytes == 1 &&
            op.in.size() >= 2 && op.in[0].bytes > 1)
            found->second.push_back(at);
    }
    return found->second;
}

void ProgressWatch::accessed(const Access& access) {
    if (warps_.empty()) return;
    if (is_patient_ && counts_new_memory_ && access.changed != 0) {
        std::set<std::uint64_t>& changed = warps_[access.warp].changed;
        if (changed.size() < changed_places_needed)
            changed.insert(access.region->address + (*access.offsets)[0]);
    }
    if (access.region->is_shared()) return;
    reached_.resize(std::size_t{1} << reached_bits);
    const std::uint64_t word = (access.region->address + (*access.offsets)[0]) / 4;
    auto place = reached_[(word + (word >> reached_bits) * 0x9E3779B1) % reached_.size()];
    if (!place && counts_new_memory_) ++new_places_;
    place = true;
}

ProgressWatch::Verdict ProgressWatch::verdict() const {
    if (new_places_ > instructions_ / instructions_per_new_place) return Verdict::progressing;
    Verdict verdict = Verdict::stuck;
    for (const auto& [warp, watched] : warps_) {
        // A block that has just started may only be filling its arrays.
        if (watched.changed.size() == changed_places_needed && watched.ran_before)
            return Verdict::progressing;
        for (const auto& [place, trend] : watched.trends) {
            if (!trend.closes_in()) continue;
            if (trend.samples >= samples_needed) return Verdict::progressing;
            // Chance makes a few samples fall, and a loop that has ended gets no more.
            if (watched.samples < samples_needed + samples_ignored) verdict = Verdict::unclear;
        }
    }
    return verdict;
}

}  // namespace warpbook::simulator::machine
