// Judges the host's own reads and writes, as far as they concern the GPU.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <thread>
#include <vector>

#include "simulator/detectors/stream_order.hpp"
#include "simulator/machine/events.hpp"

namespace warpbook::simulator::detectors {

using wording::HostUse;

class HostAccesses {
public:
    HostAccesses(machine::Memory& memory, wording::Sources& sources, StreamOrder& order)
        : memory_(memory), sources_(sources), order_(order) {}

    std::optional<report::Finding> accessed(std::uint64_t address, std::uint64_t bytes, HostUse use);
    // An atomic or volatile access, within a live region.
    std::optional<report::Finding> accessed_atomically(const machine::Region& region, Ranges::Run bytes,
                                                       Direction direction);
    // A plain read beside a kernel's atomics is harmless if it only prepares a compare-and-swap, so its
    // finding is held back. These are the ones that no atomic has followed: the calling thread's, or all.
    std::vector<report::Finding> take_held(bool of_all_threads = false);

    // Runs a host function on behalf of a stream: its accesses are that operation's, not the host's.
    static Footprint footprint_of(const std::function<void()>& function);

    // A download brought undefined bytes that a kernel had copied. They matter only if the host reads them.
    void received_undefined(std::uint64_t address, std::uint64_t bytes, const machine::Origin& origin);

    // No other host addresses need to be shown to `accessed`.
    std::uint64_t start() const;
    std::uint64_t end() const;

private:
    struct Undefined {
        std::uint64_t end = 0;
        machine::Origin origin{};
    };

    struct HeldRead {
        std::thread::id thread{};
        const machine::Region* region = nullptr;
        std::uint64_t offset = 0;
        report::Finding finding{};
    };

    std::optional<report::Finding> check_order(const machine::Region& region, Ranges::Run bytes,
                                               Direction direction);
    std::optional<report::Finding> look_at_undefined(std::uint64_t address, std::uint64_t bytes,
                                                     bool any_part);

    machine::Memory& memory_;
    wording::Sources& sources_;
    StreamOrder& order_;
    std::vector<HeldRead> held_;
    std::map<std::uint64_t, Undefined> undefined_;
};

}  // namespace warpbook::simulator::detectors
