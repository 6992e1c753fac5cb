// One core's part in a launch: it takes batches of blocks from its crew, and runs them one block at a time.
#pragma once

#include <unordered_set>

#include "simulator/machine/execution/launch.hpp"
#include "simulator/machine/parallel/undo_log.hpp"

namespace warpbook::simulator::machine {

class Crew;

struct DeferredAtomic {
    bool (*apply)(const DeferredAtomic&) = nullptr;  // Returns whether the outcome is finite.
    const Op* op = nullptr;
    std::uint8_t* data = nullptr;
    std::uint64_t operand = 0;
};

// What a batch does that must happen in the order of the blocks, whichever finishes first.
struct OrderedEffects {
    std::string printed{};
    std::vector<DeferredAtomic> atomics{};
};

// The blocks [first, end).
struct Batch {
    std::uint64_t first = 0;
    std::uint64_t end = 0;
};

class Worker {
public:
    explicit Worker(Crew& crew);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    // Until no block is left, or the crew has stopped.
    void work() noexcept;

    // The rest is for the machine's own parts.
    // Before a volatile or atomic access to global memory. Stops the crew if blocks may talk through it.
    void admit(const Op& op, Site site);
    bool defers_atomics() const { return defers_atomics_; }
    void defer(const DeferredAtomic& atomic) {
        effects_.atomics.push_back(atomic);
        if (effects_.atomics.size() == most_deferred) [[unlikely]]
            apply_early();
    }
    std::string& printed() { return effects_.printed; }
    void block_finished() { ++unreported_blocks_; }
    bool may_go_on();

    static constexpr std::size_t most_deferred = 1 << 19;

    Launch launch;
    UndoLog undo;

private:
    void apply_early();

    Crew& crew_;
    const bool defers_atomics_;
    Batch batch_;
    OrderedEffects effects_;
    std::uint64_t unreported_blocks_ = 0;
    std::unordered_set<Site> admitted_;
};

}  // namespace warpbook::simulator::machine
