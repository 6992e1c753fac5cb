// Listens to sampled blocks, one at a time, and adds up what each instruction asks for.
#pragma once

#include <list>
#include <map>

#include "simulator/estimate/access_costs.hpp"
#include "simulator/machine/execution/launch.hpp"

namespace warpbook::simulator::estimate {

class BlockCounter final : public machine::Observer {
public:
    struct SiteTally {
        const OpFacts* facts = nullptr;
        SiteWork work{};  // Without its accesses.
        std::list<AccessTally> accesses{};
        // In the block that runs now, since its last barrier.
        std::uint32_t partial_executions = 0;
        std::uint32_t partial_lanes = 0;
        machine::Mask partial_warps = 0;
    };
    // Of the addresses that were touched.
    struct Extent {
        std::uint64_t first = ~0ULL;
        std::uint64_t last = 0;
    };
    enum class Ending : std::uint8_t { finished, too_long, stuck };

    BlockCounter(const report::CardConstants& card, BlockMemory::Room room)
        : card_(card), costs_(card, room) {}

    // The launch must be of one block, and announce its ops and details.
    Ending count(machine::Launch& launch, std::uint64_t most_instructions);
    // Keeps only what has been learnt about the accesses.
    void forget_amounts();

    std::deque<SiteTally>& sites() { return sites_; }
    AccessCosts& costs() { return costs_; }
    const std::map<const machine::Region*, Extent>& extents() const { return extents_; }
    Cycles block_cycles() const;

    void block_started(const machine::Block& block) override;
    void accessed(const machine::Access& access) override;
    void accessed_local(const machine::LocalAccess& access) override;
    void copy_awaited(const machine::Access& access) override;
    void executed(const machine::Executed& executed) override;
    void barrier_stepped(const machine::BarrierStep& step) override;
    void polled(const machine::Poll& poll) override;
    void warps_released(const machine::Block& block, std::uint32_t barrier, machine::Mask warps) override;

private:
    SiteTally& tally_of(machine::Site site, const machine::Frame& frame);
    AccessTally& tally_of(machine::Site site, const machine::Warp& warp, const AccessWork& kind);
    void add_to_step(const AccessCosts::Cost& cost, Space space, Direction direction);
    double add_instruction(SiteWork& work, const InstructionCost& cost, double share, int lanes);
    void watch_for_waiting(const machine::Access& access);
    void add_idle_lanes();
    double cycles_spent_spinning(machine::Site site);

    const report::CardConstants& card_;
    AccessCosts costs_;
    std::map<const machine::Function*, std::vector<OpFacts>> facts_;
    std::deque<SiteTally> sites_;
    std::map<const machine::Region*, Extent> extents_;

    // Of the block that runs now.
    machine::Launch* launch_ = nullptr;
    std::uint64_t most_instructions_ = 0;
    Ending ending_ = Ending::finished;
    std::vector<WarpClock> clocks_;
    std::vector<machine::Site> barriers_;  // The last that each warp came to.
    std::vector<machine::Site> partial_sites_;
    // For each mbarrier, when its present phase and the one before it end.
    std::map<machine::SharedPlace, std::pair<Cycles, Cycles>> phase_ends_;
    std::uint64_t tensor_multiply_adds_ = 0;
    int polls_ = 0;
    std::uint64_t device_clock_ = 0;
    std::optional<machine::Site> clock_read_at_;  // If nothing has been accessed since.
    // Of the accesses of the op that runs now.
    WarpClock::Step step_{};
    std::optional<double> step_instructions_;
    Cycles bulk_latency_{};
};

}  // namespace warpbook::simulator::estimate
