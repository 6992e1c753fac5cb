#include "simulator/estimate/block_counter.hpp"

#include <cmath>

#include "simulator/machine/execution/block.hpp"

namespace warpbook::simulator::estimate {
namespace {

using enum Quantity;
using machine::warp_size;

constexpr int schedulers = 4;
constexpr int polls_when_stuck = 256;
constexpr double barrier_cycles_per_warp = 2;
constexpr double bulk_copy_cycles = 200;  // Beyond a load's latency.
// Reading the thread's index and the kernel's arguments.
constexpr InstructionCost prologue{.instructions = 5};

}  // namespace

BlockCounter::Ending BlockCounter::count(machine::Launch& launch, std::uint64_t most_instructions) {
    launch_ = &launch;
    most_instructions_ = most_instructions;
    ending_ = Ending::finished;
    tensor_multiply_adds_ = polls_ = 0;
    device_clock_ = launch.device.clock;
    clock_read_at_.reset();
    step_ = {};
    step_instructions_.reset();
    launch.listen(*this);
    launch.run();
    add_idle_lanes();
    return ending_;
}

void BlockCounter::forget_amounts() {
    for (SiteTally& site : sites_) {
        site.work = {site.work.site};
        for (AccessTally& access : site.accesses) {
            static_cast<AccessWork&>(access) = {access.buffer, access.space, access.direction,
                                                access.bytes_per_lane};
            access.refetched_bytes = access.worst_excess = 0;
        }
    }
    costs_.queues().clear();
}

Cycles BlockCounter::block_cycles() const {
    Cycles longest;
    for (const WarpClock& clock : clocks_) longest = later(longest, clock.now());
    return longest;
}

void BlockCounter::block_started(const machine::Block& block) {
    if (!launch_->is_wanted(block.number())) return;
    costs_.start_block();
    phase_ends_.clear();
    clocks_.clear();
    const std::uint64_t warps = (machine::volume(launch_->configuration.block) + warp_size - 1) / warp_size;
    for (std::uint32_t warp = 0; warp < warps; ++warp) clocks_.emplace_back(block.warp(warp));
    barriers_.assign(warps, 0);

    const machine::Frame& kernel = launch_->program.kernel_frame();
    SiteWork& first = tally_of(0, kernel).work;
    const auto each = static_cast<double>(warps);
    add_instruction(first, prologue, each, warp_size);
    for (const machine::Op& op : kernel.function->preamble)
        add_instruction(first, cost_of_instruction(kernel.function->opcodes[op.instruction]), each,
                        warp_size);
}

BlockCounter::SiteTally& BlockCounter::tally_of(machine::Site site, const machine::Frame& frame) {
    if (site >= sites_.size()) sites_.resize(site + 1);
    SiteTally& tally = sites_[site];
    if (tally.facts) return tally;
    std::vector<OpFacts>& facts = facts_[frame.function];
    if (facts.empty()) facts = facts_of(*frame.function);
    tally.facts = &facts[site - frame.first_site];
    tally.work.site = site;
    return tally;
}

AccessTally& BlockCounter::tally_of(machine::Site site, const machine::Warp& warp, const AccessWork& kind) {
    std::list<AccessTally>& accesses = tally_of(site, warp.frame()).accesses;
    const auto known = std::ranges::find_if(accesses, [&](const AccessTally& access) {
        return access.buffer == kind.buffer && access.space == kind.space;
    });
    return known != accesses.end() ? *known : accesses.emplace_back(AccessTally{kind});
}

void BlockCounter::accessed(const machine::Access& access) {
    watch_for_waiting(access);
    if (!launch_->is_wanted(access.warp->block.number())) return;
    clock_read_at_.reset();
    const machine::Region& region = *access.region;
    if (region.address == launch_->grid_barrier_address())
        return add_to_step({.latency = Cycles{} + card_.l2_latency_cycles}, Space::global, access.direction);
    const machine::Frame& frame = access.warp->frame();
    const machine::Op& op = frame.function->code[access.site - frame.first_site];
    WarpClock& clock = clocks_[access.warp->number()];
    const Space space = region.space();
    AccessTally& tally =
        tally_of(access.site, *access.warp,
                 {space == Space::global ? &region : nullptr, space, access.direction, access.bytes});
    const bool adds_one = op.role == machine::Role::accumulate &&
                          op.in[0].row.bank == machine::RowId::Bank::constants &&
                          access.warp->registers[op.in[0].row][0] == 1;
    const AccessCosts::Cost cost = costs_.of(
        access, {*sites_[access.site].facts, clock.varies(frame, op.address.base), adds_one}, tally);
    if (access.via == Via::async_copy && access.direction == Direction::store)
        clock.copy_started(step_.latency);
    // The accelerator does the work, and the warp goes on.
    if (access.via == Via::bulk_copy) {
        bulk_latency_ = cost.latency + bulk_copy_cycles;
    } else {
        add_to_step(cost, space, access.direction);
    }
    if (access.via == Via::async_copy) step_.stores_to.reset();
    if (space != Space::global) return;
    Extent& extent = extents_[&region];
    const auto [first, last] = std::ranges::minmax(*access.offsets);
    extent = {std::min(extent.first, first), std::max(extent.last, last + access.bytes)};
}

void BlockCounter::accessed_local(const machine::LocalAccess& access) {
    if (!launch_->is_wanted(access.warp->block.number())) return;
    // Code that was not optimised keeps in memory what belongs in registers.
    if (access.warp->frame().function->unit->is_debug_build())
        return add_to_step({.instructions = 0}, Space::constant, Direction::load);
    AccessTally& tally =
        tally_of(access.site, *access.warp, {nullptr, Space::local, access.direction, access.bytes});
    add_to_step(costs_.of(access, tally), Space::local, access.direction);
}

void BlockCounter::add_to_step(const AccessCosts::Cost& cost, Space space, Direction direction) {
    step_.busy += cost.wavefronts;
    step_.latency = later(step_.latency, cost.latency);
    if (direction != Direction::store) step_.loads_from = space;
    if (direction != Direction::load) step_.stores_to = space;
    step_instructions_ = step_instructions_.value_or(0) + cost.instructions;
}

void BlockCounter::copy_awaited(const machine::Access& access) {
    if (!launch_->is_wanted(access.warp->block.number())) return;
    SiteWork& work = sites_[access.site].work;
    const Cycles waited = clocks_[access.warp->number()].wait_for_copy();
    work.stalls = work.stalls + waited;
}

void BlockCounter::barrier_stepped(const machine::BarrierStep& step) {
    auto& [present, last] = phase_ends_[step.barrier];
    if (launch_->is_wanted(step.warp->block.number())) {
        const bool is_delivery = step.kind == machine::BarrierStep::Kind::delivery;
        present =
            later(present, clocks_[step.warp->number()].now() + (is_delivery ? bulk_latency_ : Cycles{}));
    }
    if (step.ends_phase) last = present;
}

void BlockCounter::polled(const machine::Poll& poll) {
    if (!poll.is_over || !poll.barrier.region || !launch_->is_wanted(poll.warp->block.number())) return;
    SiteWork& work = tally_of(poll.site, poll.warp->frame()).work;
    work.stalls = work.stalls + clocks_[poll.warp->number()].wait_until(phase_ends_[poll.barrier].second);
}

// The other blocks, which it waits for, do not run. At a grid's barrier they are made to have come.
void BlockCounter::watch_for_waiting(const machine::Access& access) {
    const bool polls = access.strength != machine::Strength::plain && access.changed == 0;
    if (polls && access.region->address == launch_->grid_barrier_address()) {
        constexpr std::uint8_t generation = 0x80;  // The counter's highest bit.
        access.region->data[(*access.offsets)[0] + 3] ^= ++polls_ % 2 == 1 ? generation : 0;
        return;
    }
    polls_ = polls && !access.region->is_shared() ? polls_ + 1 : 0;
    if (polls_ < polls_when_stuck) return;
    ending_ = Ending::stuck;
    launch_->abandon(machine::Outcome::finished);
}

// Returns the cycles for which it keeps its warp from issuing another.
double BlockCounter::add_instruction(SiteWork& work, const InstructionCost& cost, double share, int lanes) {
    Demand& demand = work.demand;
    demand[instructions] += share * cost.instructions;
    demand[fp32] += share * cost.fp32;
    demand[integer_products] += share * cost.integer_products;
    demand[integer_logic] += share * cost.integer_logic;
    demand[fp64] += share * cost.fp64;
    demand[special] += share * cost.special;
    demand[wavefronts] += share * cost.wavefronts;
    demand[flops] += share * cost.flops * lanes;
    const auto products = static_cast<double>(
        launch_->tensor_multiply_adds - std::exchange(tensor_multiply_adds_, launch_->tensor_multiply_adds));
    demand[tensor] += products * cost.tensor_factor;
    demand[flops] += 2 * products;
    constexpr double lanes_of_all = schedulers * warp_size;
    return share * std::max({1.0 * cost.instructions, cost.fp64 * lanes_of_all / card_.fp64_lanes,
                             cost.special * lanes_of_all / card_.special_lanes / 2,
                             products * cost.tensor_factor * schedulers / card_.tensor_lanes});
}

void BlockCounter::executed(const machine::Executed& executed) {
    if (!launch_->is_wanted(executed.warp->block.number())) {
        tensor_multiply_adds_ = launch_->tensor_multiply_adds;
        return;
    }
    const std::uint32_t warp = executed.warp->number();
    WarpClock& clock = clocks_[warp];
    SiteTally& tally = tally_of(executed.site(), *executed.frame);
    SiteWork& work = tally.work;
    OpFacts facts = *tally.facts;
    if (facts.cost.is_division && executed.op->in.size() == 2 && executed.op->in[1].bytes <= 4 &&
        clock.repeats_divisor(*executed.frame, executed.op->in[1]))
        facts.cost = division_by_known_divisor;
    WarpClock::Step step = std::exchange(step_, {});
    const double share = std::exchange(step_instructions_, std::nullopt).value_or(1);
    if (facts.cost.instructions > 0) {
        const int lanes = std::popcount(executed.lanes);
        step.busy = std::max(step.busy, add_instruction(work, facts.cost, share, lanes));
        work.demand[busy_cycles] += step.busy;
        work.executions += 1;
        work.is_division = facts.cost.is_division;
        work.converts_doubles = facts.cost.converts_doubles;
        if (lanes < warp_size) {
            if (tally.partial_executions++ == 0) partial_sites_.push_back(work.site);
            tally.partial_lanes += lanes;
            tally.partial_warps |= machine::lane_bit(static_cast<int>(warp));
        }
    }
    step.latency = step.latency + cycles_spent_spinning(work.site);
    if (facts.is_device_fence) step.latency = Cycles{} + 2 * card_.l2_latency_cycles;
    if (executed.op->flow == machine::Flow::barrier) barriers_[warp] = work.site;

    const WarpClock::Stall stall = clock.advance(executed, facts, step);
    work.stalls = work.stalls + stall.cycles;
    if (stall.is_for_memory) work.memory_stalls = work.memory_stalls + stall.cycles;
    if (launch_->instructions() <= most_instructions_) return;
    ending_ = Ending::too_long;
    launch_->abandon(machine::Outcome::finished);
}

void BlockCounter::warps_released(const machine::Block& block, std::uint32_t, machine::Mask warps) {
    if (!launch_->is_wanted(block.number())) return;
    warps &= static_cast<machine::Mask>((1ULL << clocks_.size()) - 1);
    Cycles last;
    for (const int warp : machine::Lanes(warps)) last = later(last, clocks_[warp].now());
    for (const int warp : machine::Lanes(warps)) {
        SiteWork& work = sites_[barriers_[warp]].work;
        work.stalls =
            work.stalls + clocks_[warp].wait_until(last + barrier_cycles_per_warp * std::popcount(warps));
    }
    add_idle_lanes();
}

// A loop that does nothing but read the clock takes as long as the clock says.
double BlockCounter::cycles_spent_spinning(machine::Site site) {
    const std::uint64_t passed = launch_->device.clock - std::exchange(device_clock_, launch_->device.clock);
    return passed != 0 && std::exchange(clock_read_at_, site) == site ? static_cast<double>(passed) : 0;
}

// One warp cannot do better than it does: it takes several to close ranks.
void BlockCounter::add_idle_lanes() {
    for (const machine::Site site : partial_sites_) {
        SiteTally& tally = sites_[site];
        const double executions = std::exchange(tally.partial_executions, 0);
        const double by_each_warp = executions / std::popcount(std::exchange(tally.partial_warps, 0));
        const double needed = std::max(1.0 * std::exchange(tally.partial_lanes, 0) / warp_size, by_each_warp);
        tally.work.idle_executions += executions - needed;
    }
    partial_sites_.clear();
}

}  // namespace warpbook::simulator::estimate
