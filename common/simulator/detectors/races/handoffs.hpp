// Hand-offs: an access, a fence that comes after it, a flag that is set after the fence, and another thread
// that reads the flag.
#pragma once

#include <optional>
#include <unordered_map>

#include "simulator/detectors/races/happens_before.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::detectors {

class Handoffs {
public:
    // An address, and for shared memory the block that it belongs to.
    using Flag = std::pair<std::uint64_t, std::uint64_t>;
    using Gap = wording::Race::Gap;

    struct FlagRead {
        Moment moment{};
        machine::Ordering ordering = machine::Ordering::unstated;
        bool waits = false;  // In a loop.
    };

    // The access that a hand-off has to reach.
    struct Later {
        View view{};
        bool may_be_cached = false;  // A plain load, of a buffer that was read before the earlier access.
    };

    bool empty() const { return logs_.empty(); }
    std::size_t size() const { return entries_; }

    // The view is that of one of the lanes.
    void fence(const View& view, machine::Mask lanes, machine::Fence fence);
    // `taken` is when the thread set the flag that it now clears, which makes the flag a lock.
    void release(Flag flag, const View& view, const std::optional<FlagRead>& taken);
    // Returns whether the thread learnt anything new.
    bool acquire(Flag flag, const FlagRead& read);

    // Whether there is a hand-off from one to the other, if a gap of the `overlooked` kind does not count.
    bool orders(const Moment& earlier, const Later& later, Gap overlooked = Gap::unknown) const;
    // For two that are not ordered.
    Gap gap_between(const Moment& earlier, const Later& later) const;

private:
    struct LoggedFence {
        View view{};
        machine::Mask lanes = 0;
        machine::Fence kind{};

        // Those of its lanes that come after an event of their block.
        machine::Mask lanes_after(const Moment& earlier) const;
    };
    struct Release {
        View view{};
        std::optional<FlagRead> taken{};
    };
    // Whoever reads a flag learns of all its releases so far, so acquiring costs no copying.
    struct Log {
        std::vector<Release> releases{};
        std::unordered_map<std::uint64_t, std::vector<std::size_t>> by_block{};
        bool is_lock = false;
    };
    struct Acquisition {
        FlagRead read{};
        const Log* log = nullptr;
        std::size_t length = 0;
    };
    // How far the fences of one link must reach, and whether those after a read are needed.
    struct Demand {
        machine::Scope scope = machine::Scope::device;
        bool acquiring_fence = true;
    };
    class Search;

    std::span<const LoggedFence> fences_between(const Moment& from, Time until) const;
    bool is_acquired(const FlagRead& read, Time until, Demand demand) const;
    bool publishes(const Release& release, const Moment& earlier, Demand demand) const;

    std::map<Flag, Log> logs_;
    std::unordered_map<std::uint64_t, std::vector<LoggedFence>> fences_;        // By block.
    std::unordered_map<std::uint64_t, std::vector<Acquisition>> acquisitions_;  // By block.
    // By log, block, thread and ordering.
    std::map<std::tuple<const Log*, std::uint64_t, std::uint32_t, machine::Ordering>, std::size_t>
        lengths_seen_;
    std::size_t entries_ = 0;
};

}  // namespace warpbook::simulator::detectors
