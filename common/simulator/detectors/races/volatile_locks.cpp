// A lock that is made of a volatile load and a volatile store. Blocks take turns in the simulator, so such a
// lock works here, and its accesses look like a flag's. What gives it away is that two threads both wait for
// one value, replace it, and put it back.
#include <cstring>

#include "simulator/detectors/detector.hpp"
#include "simulator/detectors/races/idioms.hpp"
#include "simulator/machine/execution/block.hpp"

namespace warpbook::simulator::detectors {
namespace {

class VolatileLocks final : public Detector {
public:
    using Detector::Detector;
    static bool applies_to(const RuntimeFacts& facts) { return !facts.optimised; }

    void accessed(const machine::Access& access) override {
        if (access.strength != machine::Strength::volatile_ || access.bytes > 8 || found_) return;
        const bool loads = access.direction == Direction::load;
        if (loads && !idioms_.reading(access.site, access.direction).waits) return;
        for (const int lane : machine::Lanes(loads ? access.lanes : access.changed)) {
            const machine::Thread thread = access.warp->thread(lane);
            const std::uint64_t offset = (*access.offsets)[lane];
            std::uint64_t value = 0;
            std::memcpy(&value, access.region->data + offset, access.bytes);
            const Place place{access.region->is_shared() ? thread.block : any_block, access.region, offset};
            if (loads) {
                polls_[{thread.block, thread.number}] = {place, value};
            } else if (!found_) {
                stored(place, thread, value, access.site);
            }
        }
    }

    // Threads of one block may well use a word in turn, with a barrier between them.
    void barrier_passed(const machine::Block& block) override { ++barriers_[block.number()]; }
    void warp_synchronized(const machine::Warp& warp, machine::Mask) override {
        ++barriers_[warp.block.number()];
    }

    void block_finished(const machine::Block& block) override {
        barriers_.erase(block.number());
        polls_.erase(polls_.lower_bound({block.number(), 0}), polls_.lower_bound({block.number() + 1, 0}));
        turns_.erase(turns_.lower_bound({block.number(), nullptr, 0}),
                     turns_.lower_bound({block.number() + 1, nullptr, 0}));
    }

private:
    static constexpr std::uint64_t any_block = ~0ULL;
    using Place = std::tuple<std::uint64_t, const machine::Region*, std::uint64_t>;

    struct Poll {
        Place place{};
        std::uint64_t value = 0;
    };

    // One thread's hold on a word.
    struct Turn {
        machine::Thread thread{};
        machine::Site taken_at = 0;
        std::uint64_t free_value = 0;
        std::optional<std::uint64_t> barriers_at_release{};
    };

    void stored(const Place& place, machine::Thread thread, std::uint64_t value, machine::Site site) {
        const auto poll = polls_.extract({thread.block, thread.number});
        const auto last = turns_.find(place);
        if (poll && poll.mapped().place == place) {
            const Turn turn{thread, site, poll.mapped().value};
            if (last != turns_.end() && compete(last->second, turn)) {
                found_ = true;
                detection_.add(wording::explain_volatile_lock(context_, site, last->second.thread, thread),
                               {{site, last->second.thread}, {site, thread}});
            }
            turns_[place] = turn;
        } else if (last != turns_.end() && last->second.thread == thread &&
                   last->second.free_value == value) {
            last->second.barriers_at_release = barriers_[thread.block];
        } else if (last != turns_.end()) {
            turns_.erase(last);
        }
    }

    bool compete(const Turn& earlier, const Turn& later) {
        return earlier.barriers_at_release && earlier.thread != later.thread &&
               earlier.taken_at == later.taken_at && earlier.free_value == later.free_value &&
               (earlier.thread.block != later.thread.block ||
                earlier.barriers_at_release == barriers_[later.thread.block]);
    }

    Idioms idioms_{context_};
    std::map<std::pair<std::uint64_t, std::uint32_t>, Poll> polls_;  // Each thread's latest.
    std::map<Place, Turn> turns_;                                    // Each word's latest.
    std::map<std::uint64_t, std::uint64_t> barriers_;                // By block.
    bool found_ = false;
};

const Registration<VolatileLocks> volatile_locks{55};

}  // namespace
}  // namespace warpbook::simulator::detectors
