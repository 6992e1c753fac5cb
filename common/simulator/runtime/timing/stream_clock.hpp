// When each operation would start and end on a GPU. It starts once the host has issued it, all that it comes
// after has ended, and its engine is free. The host's own work takes no time.
#pragma once

#include <map>
#include <vector>

#include "simulator/machine/memory/memory.hpp"
#include "simulator/wording/operations.hpp"

namespace warpbook::simulator::runtime {

struct Duration {
    enum class Engine : std::uint8_t { compute, upload, download };

    double seconds = 0;
    double exclusive_seconds = 0;  // For which nothing else can use the engine.
    Engine engine = Engine::compute;
};

class StreamClock {
public:
    struct Span {
        double begin = 0;
        double end = 0;
    };

    double host_time() const { return host_; }
    void host_spends(double seconds) { host_ += seconds; }
    // It learns of their end `delay` later.
    void host_waits_for(const wording::VectorClock& operations, double delay = 0);

    Span schedule(Step::Id id, const wording::VectorClock& after, int device, Duration duration);
    double end_of(const wording::VectorClock& operations) const;

private:
    // From the start of each stretch in which an engine is busy to its end.
    using Bookings = std::map<double, double>;

    double book(Bookings& bookings, double earliest, double seconds) const;

    double host_ = 0;
    std::vector<std::vector<std::pair<std::uint32_t, double>>>
        ends_;  // For each stream: turns, and their ends.
    std::array<std::array<Bookings, 3>, machine::device_count> engines_;
};

}  // namespace warpbook::simulator::runtime
