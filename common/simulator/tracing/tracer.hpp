// Records one block of a launch, line by line. The launch must run a verbatim program, and follow that block.
#pragma once

#include "simulator/machine/execution/block.hpp"
#include "simulator/tracing/arrays.hpp"
#include "simulator/tracing/source_map.hpp"

namespace warpbook::simulator::tracing {

// A culprit of a finding that an earlier run of the launch has drawn. That run had other sites.
struct Suspect {
    int order = 0;
    machine::Thread thread{};
    report::Position where{};
    std::optional<machine::Culprit::Touch> touch{};
};

class Tracer final : public machine::Observer {
public:
    // With suspects in its block, it records up to the finding. Otherwise it records the block's start.
    Tracer(const wording::FindingContext& context, std::uint64_t block,
           std::span<const Suspect> suspects = {});

    // The finding has been drawn again, just now.
    void mark_moment();
    bool is_done() const { return is_done_; }
    // Fills in the steps and all that they refer to.
    void write(Trace& trace);

    void block_resumed(const machine::Block& block) override;
    void block_finished(const machine::Block& block) override;
    void reached(const machine::Executed& executed) override;
    void executed(const machine::Executed& executed) override;
    void accessed(const machine::Access& access) override;
    void faulted(const machine::Fault& fault) override;
    void warps_released(const machine::Block& block, std::uint32_t barrier, machine::Mask warps) override;

private:
    struct WarpState {
        machine::Mask waiting = 0;
        machine::Mask finished = 0;
    };

    bool is_recording() const { return is_running_ && !is_done_; }
    bool is_quiet(const SiteFacts& facts, std::uint32_t warp, machine::Mask lanes) const;
    bool needs_new_step(const machine::Executed& executed, const SiteFacts& facts, machine::Mask lanes);
    // Returns false if the trace is full.
    bool open(Trace::Step step);
    void move(const machine::Executed& executed, machine::Mask lanes, int place);
    void set_state(std::uint32_t warp, machine::Mask lanes, Trace::ThreadState state);
    bool is_among(const Suspect& suspect, const machine::Warp& warp, machine::Mask lanes, int place) const;

    const wording::FindingContext& context_;
    const std::uint64_t block_;
    StepLog log_;
    SourceMap map_{context_, log_};
    Arrays arrays_{context_, log_};
    std::array<WarpState, machine::warp_size> warps_{};

    std::vector<Suspect> suspects_;
    std::vector<std::int64_t> pinned_;  // For each, the latest step that fits it.
    std::vector<std::optional<Trace::Access>> pinned_accesses_;
    bool awaits_moment_ = false;
    std::int64_t moment_ = 0;

    std::vector<machine::Site> visited_;  // By the latest step.

    bool is_running_ = false;
    bool is_done_ = false;
    bool has_finished_ = false;
    bool line_has_ended_ = false;  // The latest step has come round to where it has been.
    bool has_accessed_ = false;    // The op that runs now has reached shared or global memory.
};

}  // namespace warpbook::simulator::tracing
