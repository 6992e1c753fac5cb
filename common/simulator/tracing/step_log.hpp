// The steps of a trace while it grows. It keeps to a bounded size by cutting out old steps, of which it keeps
// only the net effect.
#pragma once

#include <deque>

#include "report/record/trace.hpp"
#include "simulator/tracing/scalars.hpp"

namespace warpbook::simulator::tracing {

using report::Trace;

class StepLog {
public:
    StepLog();

    int add_track(Trace::Track track);
    std::size_t track_count() const { return tracks_.size(); }

    // Gives the step its number. What follows belongs to it, until the next one is opened.
    void open(Trace::Step step);
    // Null before the first.
    Trace::Step* latest() { return steps_.empty() ? nullptr : &steps_.back().step; }
    std::int64_t count() const { return count_; }

    Value get(int track, int index) const;
    void set(int track, int index, Value value);
    // A step keeps only its first few.
    void add(Trace::Access access);

    // Whether the steps that have not been cut out fill a trace.
    bool is_full() const { return size_ >= most_size; }
    bool is_overfull() const { return size_ >= 2 * most_size; }
    // Keeps the latest steps, and those around the ones with these numbers.
    void cut(std::span<const std::int64_t> pinned);

    // Fills in the trace's tracks and steps.
    void write(Trace& trace, const wording::FindingContext& context);

private:
    // In values, each of which takes a few bytes of a page.
    static constexpr std::int64_t most_size = 200'000;

    struct Assignment {
        int track = 0;
        int index = 0;
        Value value{};
    };
    struct LoggedStep {
        Trace::Step step{};
        std::vector<Assignment> assignments{};
        std::int64_t size = 0;
    };

    void grow(std::int64_t size);
    static void keep_last_of_each(std::vector<Assignment>& assignments);

    std::vector<Trace::Track> tracks_;
    std::vector<std::vector<Value>> values_;  // Of each track, as they are now.
    std::deque<LoggedStep> steps_;
    std::int64_t count_ = 0;
    std::int64_t size_ = 0;
};

}  // namespace warpbook::simulator::tracing
