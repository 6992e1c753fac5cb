#include "simulator/tracing/step_log.hpp"

#include <algorithm>

namespace warpbook::simulator::tracing {
namespace {

constexpr std::int64_t size_of_a_step = 16;
constexpr std::int64_t steps_around_a_pinned_one = 40;
constexpr std::size_t most_accesses_of_a_step = 16;

}  // namespace

StepLog::StepLog() {
    add_track({.name = "place"});
    add_track({.name = "state"});
}

int StepLog::add_track(Trace::Track track) {
    tracks_.push_back(std::move(track));
    values_.emplace_back();
    return static_cast<int>(tracks_.size()) - 1;
}

void StepLog::grow(std::int64_t size) {
    steps_.back().size += size;
    size_ += size;
}

void StepLog::open(Trace::Step step) {
    step.number = ++count_;
    steps_.push_back({std::move(step)});
    grow(size_of_a_step);
}

Value StepLog::get(int track, int index) const {
    return index < std::ssize(values_[track]) ? values_[track][index] : Value{};
}

void StepLog::set(int track, int index, Value value) {
    if (get(track, index) == value) return;
    std::vector<Value>& values = values_[track];
    if (index >= std::ssize(values)) values.resize(index + 1);
    values[index] = value;
    std::vector<Assignment>& assignments = steps_.back().assignments;
    const bool repeats = !assignments.empty() && assignments.back().track == track &&
                         assignments.back().index + 1 == index && assignments.back().value == value;
    assignments.push_back({track, index, value});
    if (!repeats) grow(2);
    // A library's function may loop for long within one of the user's lines.
    if (assignments.size() % (std::size_t{1} << 20) == 0) keep_last_of_each(assignments);
}

void StepLog::add(Trace::Access access) {
    std::vector<Trace::Access>& accesses = steps_.back().step.accesses;
    if (accesses.size() >= most_accesses_of_a_step + (access.failed ? 1 : 0)) return;
    grow(std::ssize(access.cells));
    accesses.push_back(std::move(access));
}

// What is left is in the reverse order.
void StepLog::keep_last_of_each(std::vector<Assignment>& assignments) {
    std::vector<std::vector<bool>> seen;
    std::vector<Assignment> kept;
    std::ranges::reverse(assignments);
    for (const Assignment& one : assignments) {
        if (one.track >= std::ssize(seen)) seen.resize(one.track + 1);
        std::vector<bool>& of_track = seen[one.track];
        if (of_track.empty()) of_track.resize(Trace::most_cells);
        if (!of_track[one.index]) kept.push_back(one);
        of_track[one.index] = true;
    }
    assignments = std::move(kept);
}

void StepLog::cut(std::span<const std::int64_t> pinned) {
    std::deque<LoggedStep> kept;
    for (std::int64_t still_to_come = size_; LoggedStep & logged : steps_) {
        const std::int64_t number = logged.step.number;
        const bool is_wanted = still_to_come <= most_size || number == count_ ||
                               std::ranges::any_of(pinned, [&](std::int64_t one) {
                                   return one != 0 && std::abs(one - number) <= steps_around_a_pinned_one;
                               });
        still_to_come -= logged.size;
        if (is_wanted && logged.step.kind != Trace::Step::Kind::cut) {
            kept.push_back(std::move(logged));
            continue;
        }
        size_ -= logged.size;
        if (kept.empty() || kept.back().step.kind != Trace::Step::Kind::cut) kept.emplace_back();
        LoggedStep& gap = kept.back();
        gap.step = {Trace::Step::Kind::cut, number, logged.step.warp, 0, logged.step.place};
        gap.assignments.insert(gap.assignments.end(), logged.assignments.begin(), logged.assignments.end());
    }
    for (LoggedStep& logged : kept) {
        if (logged.step.kind == Trace::Step::Kind::cut) keep_last_of_each(logged.assignments);
    }
    steps_ = std::move(kept);
}

void StepLog::write(Trace& trace, const wording::FindingContext& context) {
    trace.tracks = tracks_;
    // Naming a buffer reads the source.
    std::map<std::pair<std::uint64_t, int>, std::string> pointers;
    const auto text = [&](const Value& value) {
        if (value.scalar.kind != Scalar::Kind::pointer) return text_of(value, context);
        const auto [known, is_new] = pointers.try_emplace({value.bits, value.scalar.target_bytes});
        if (is_new) known->second = text_of(value, context);
        return known->second;
    };
    for (auto& [step, assignments, size] : steps_) {
        keep_last_of_each(assignments);
        std::ranges::sort(assignments, {},
                          [](const Assignment& one) { return std::pair(one.track, one.index); });
        for (auto first = assignments.begin(), end = first; first != assignments.end(); first = end) {
            bool is_uniform = true;
            for (; end != assignments.end() && end->track == first->track &&
                   end->index - first->index == end - first;
                 ++end)
                is_uniform = is_uniform && end->value == first->value;
            std::string values = text(first->value);
            for (auto next = first + 1; !is_uniform && next != end; ++next)
                values += '\t' + text(next->value);
            step.changes.push_back(
                {first->track, first->index, static_cast<int>(end - first), std::move(values)});
        }
        trace.steps.push_back(std::move(step));
    }
    steps_.clear();
}

}  // namespace warpbook::simulator::tracing
