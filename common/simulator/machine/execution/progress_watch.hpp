// Tells a slow kernel from an endless one, once it has run for long without finishing a block. It makes
// progress if the two sides of a comparison keep coming closer, as a loop's variable and its end do, or if it
// keeps reaching memory that it has not touched before.
#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "simulator/machine/events.hpp"

namespace warpbook::simulator::machine {

class ProgressWatch final : public Observer {
public:
    enum class Verdict : std::uint8_t { stuck, unclear, progressing };

    // `instructions` is how long it watches before it is asked. For `is_patient`, see Options.
    ProgressWatch(std::uint64_t instructions, bool is_patient)
        : instructions_(instructions), is_patient_(is_patient) {}

    // Forgets all but the memory that has been reached.
    void restart();
    void turn_ended(const Warp& warp, std::uint64_t instructions);
    // Only what is first reached after this counts, since an endless loop may sweep a large array.
    void count_new_memory() { counts_new_memory_ = true; }
    Verdict verdict() const;

    void accessed(const Access& access) override;

private:
    // The distances between the two sides of one comparison in one lane.
    struct Trend {
        std::uint64_t distance = 0;
        std::uint32_t samples = 0;
        std::uint32_t falls = 0;
        std::uint32_t rises = 0;

        void add(std::uint64_t latest);
        bool closes_in() const;
    };

    struct WatchedWarp {
        std::uint64_t since_sample = 0;
        std::uint32_t samples = 0;
        bool ran_before = false;            // Before memory began to count.
        std::set<std::uint64_t> changed{};  // Addresses, up to as many as make progress.
        std::map<std::pair<Site, int>, Trend> trends{};
    };

    void sample(const Warp& warp, WatchedWarp& watched);
    const std::vector<std::uint32_t>& comparisons_in(const Function& function);

    std::uint64_t instructions_;
    bool is_patient_;
    std::unordered_map<const Warp*, WatchedWarp> warps_;
    std::unordered_map<const Function*, std::vector<std::uint32_t>> comparisons_;
    std::vector<bool> reached_;  // By a hash of the address.
    bool counts_new_memory_ = false;
    std::uint64_t new_places_ = 0;
};

}  // namespace warpbook::simulator::machine
