#include "simulator/runtime/launch/repeats.hpp"

#include <cstring>
#include <utility>

namespace warpbook::simulator::runtime {
namespace {

using detectors::Footprint;

constexpr std::size_t most_past_launches = 32;
constexpr std::uint64_t most_recorded_bytes = 1 << 30;
constexpr int most_misses = 2;

// Calls `visit(region, offset, bytes)` for what is read, or else for what is written. Atomics do both.
template <class Visit>
void for_each_run(const Footprint& footprint, Direction direction, Visit visit) {
    for (const auto& [region, touches] : footprint) {
        for (const Direction one : {direction, Direction::atomic}) {
            for (const auto& run : touches[one].runs()) visit(*region, run.begin, run.end - run.begin);
        }
    }
}

std::vector<std::uint8_t> copy_of(const Footprint& footprint, Direction direction) {
    std::vector<std::uint8_t> copy;
    for_each_run(footprint, direction,
                 [&](const machine::Region& region, std::uint64_t offset, std::uint64_t bytes) {
                     copy.insert(copy.end(), region.data + offset, region.data + offset + bytes);
                 });
    return copy;
}

std::uint64_t size_of(const Footprint& footprint) {
    std::uint64_t total = 0;
    for (const Direction direction : {Direction::load, Direction::store})
        for_each_run(footprint, direction,
                     [&](const machine::Region&, std::uint64_t, std::uint64_t bytes) { total += bytes; });
    return total;
}

}  // namespace

std::optional<Effect> Repeats::run(const machine::Program& program,
                                   const machine::Configuration& configuration, const Run& run) {
    const auto known = std::ranges::find_if(launches_, [&](const PastLaunch& past) {
        return past.program == &program && past.configuration == configuration;
    });
    const bool is_repeat = known != launches_.end();
    if (is_repeat) {
        launches_.splice(launches_.begin(), launches_, known);
    } else {
        launches_.push_front({&program, configuration});
        if (launches_.size() > most_past_launches) launches_.pop_back();
    }
    PastLaunch& past = launches_.front();
    if (past.recording) {
        if (replay(past, *past.recording)) return Effect{past.footprint};
        past.recording.reset();
        ++past.misses;
    }
    const bool is_promising = is_repeat && past.misses < most_misses;
    std::optional<Bytes> inputs = is_promising ? copy_inputs(past.footprint) : std::nullopt;
    const std::size_t printed_before = devices_.printed().size();
    const std::uint64_t start = devices_.advance_clock(0);
    std::optional<Effect> effect = run(is_promising);
    if (!effect) {
        past.misses += is_promising ? most_misses : 0;
    } else if (inputs && effect->footprint == past.footprint) {
        past.recording = {*std::move(inputs), copy_of(past.footprint, Direction::store),
                          devices_.printed().substr(printed_before), devices_.advance_clock(0) - start};
    } else if (past.misses < most_misses) {
        past.misses += past.footprint.empty() ? 0 : 1;
        past.footprint = effect->footprint;
    }
    return effect;
}

bool Repeats::is_readable(const Footprint& footprint) const {
    bool readable = std::ranges::none_of(footprint, [](const auto& touched) { return touched.first->freed; });
    for_each_run(footprint, Direction::load,
                 [&](const machine::Region& region, std::uint64_t offset, std::uint64_t bytes) {
                     if (!readable || !keeps_marks_) return;
                     const machine::Mark* marks = region.marks + offset;
                     readable = marks[0] == machine::defined && std::memcmp(marks, marks + 1, bytes - 1) == 0;
                 });
    return readable;
}

std::optional<Repeats::Bytes> Repeats::copy_inputs(const Footprint& footprint) const {
    std::uint64_t bytes = size_of(footprint);
    for (const PastLaunch& past : launches_)
        bytes += past.recording ? past.recording->inputs.size() + past.recording->outputs.size() : 0;
    if (footprint.empty() || bytes > most_recorded_bytes || !is_readable(footprint)) return std::nullopt;
    return copy_of(footprint, Direction::load);
}

bool Repeats::replay(const PastLaunch& past, const Recording& recording) {
    bool is_same = is_readable(past.footprint);
    const std::uint8_t* next = recording.inputs.data();
    for_each_run(past.footprint, Direction::load,
                 [&](const machine::Region& region, std::uint64_t offset, std::uint64_t bytes) {
                     is_same = is_same && std::memcmp(region.data + offset, std::exchange(next, next + bytes),
                                                      bytes) == 0;
                 });
    if (!is_same) return false;
    next = recording.outputs.data();
    for_each_run(past.footprint, Direction::store,
                 [&](const machine::Region& region, std::uint64_t offset, std::uint64_t bytes) {
                     std::memcpy(region.data + offset, std::exchange(next, next + bytes), bytes);
                     if (keeps_marks_) std::memset(region.marks + offset, machine::defined, bytes);
                 });
    if (devices_.printed().size() < machine::limits::printed_bytes) devices_.printed() += recording.printed;
    devices_.advance_clock(recording.ticks);
    return true;
}

}  // namespace warpbook::simulator::runtime
