#include "simulator/runtime/timing/stream_clock.hpp"

#include <algorithm>

namespace warpbook::simulator::runtime {

void StreamClock::host_waits_for(const wording::VectorClock& operations, double delay) {
    host_ = std::max(host_, end_of(operations) + delay);
}

StreamClock::Span StreamClock::schedule(Step::Id id, const wording::VectorClock& after, int device,
                                        Duration duration) {
    double begin = std::max(host_, end_of(after));
    if (duration.exclusive_seconds > 0)
        begin = book(engines_[device][static_cast<int>(duration.engine)], begin, duration.exclusive_seconds);
    if (ends_.size() <= id.lane) ends_.resize(id.lane + 1);
    auto& ends = ends_[id.lane];
    const std::pair entry{id.turn, begin + duration.seconds};
    // Work that waited for the host ends later than the events behind it were first thought to.
    auto place = ends.insert(std::ranges::upper_bound(ends, entry), entry);
    for (; place != ends.end(); ++place) place->second = std::max(place->second, entry.second);
    return {begin, entry.second};
}

double StreamClock::end_of(const wording::VectorClock& operations) const {
    double end = 0;
    for (std::uint32_t lane = 0; lane < ends_.size(); ++lane) {
        const auto& ends = ends_[lane];
        const auto later =
            std::ranges::upper_bound(ends, operations[lane], {}, &std::pair<std::uint32_t, double>::first);
        if (later != ends.begin()) end = std::max(end, std::prev(later)->second);
    }
    return end;
}

// In the first gap that is long enough. A search that passes many gives up, and goes to the end.
double StreamClock::book(Bookings& bookings, double earliest, double seconds) const {
    constexpr int most_gaps_tried = 64;
    while (!bookings.empty() && bookings.begin()->second <= host_) bookings.erase(bookings.begin());
    auto next = bookings.upper_bound(earliest);
    double begin = next == bookings.begin() ? earliest : std::max(earliest, std::prev(next)->second);
    for (int tried = 0; next != bookings.end() && next->first < begin + seconds; ++next) {
        if (++tried == most_gaps_tried) next = std::prev(bookings.end());
        begin = next->second;
    }
    bookings[begin] = begin + seconds;
    return begin;
}

}  // namespace warpbook::simulator::runtime
