#include "simulator/detectors/hopper/cluster_order.hpp"

#include <algorithm>
#include <bit>

namespace warpbook::simulator::detectors {

using machine::all_lanes;
using machine::Engine;
using machine::lane_bit;
using machine::Mask;
using machine::Warp;

ClusterOrder::ClusterOrder(const machine::Cluster& cluster)
    : warps_per_block_(cluster.blocks().front().warps().size()),
      agents_(warps_per_block_ * cluster.blocks().size()),
      warps_(agents_) {}

Epoch ClusterOrder::now(const Warp& warp, Mask lanes) const {
    const std::uint32_t agent = agent_of(warp);
    return {agent, warps_[agent].step, lanes};
}

ClusterOrder::Sequence& ClusterOrder::groups_of(const Warp& warp, int lane, Engine engine) {
    const std::uint32_t own = agent_of(warp);
    const std::uint32_t first_warp =
        engine == Engine::copier ? own : own - warp.number() % machine::warpgroup_warps;
    return sequence(groups_,
                    {engine, first_warp * machine::warp_size + (engine == Engine::copier ? lane : 0)});
}

Epoch ClusterOrder::end_of(const machine::EngineAccess& access) {
    const Sequence& steps = access.barrier.region ? sequence(barriers_, access.barrier)
                                                  : groups_of(*access.warp, access.lane, access.engine);
    return {steps.agent,
            access.engine == Engine::copier ? steps.ended : access.warp->hopper.batches_committed};
}

Epoch ClusterOrder::end_of_store(const Warp& warp, int lane) {
    const Sequence& groups = groups_of(warp, lane, Engine::copier);
    return {groups.writing_agent, groups.ended};
}

std::optional<std::pair<machine::SharedPlace, std::uint32_t>> ClusterOrder::phases_since(Epoch epoch) const {
    for (const auto& [place, phases] : barriers_) {
        if (phases.agent == epoch.agent) return std::pair(place, phases.ended - epoch.step);
    }
    return std::nullopt;
}

bool ClusterOrder::is_committed(Epoch epoch) const {
    return std::ranges::none_of(groups_, [&](const auto& entry) {
        return entry.second.agent == epoch.agent && entry.second.ended <= epoch.step;
    });
}

bool ClusterOrder::is_over(const Clock& clock, Epoch epoch) const {
    if (clock.is_over(epoch.agent, epoch.step)) return true;
    for (const int lane : machine::Lanes(epoch.lanes)) {
        const std::uint32_t agent = warps_[epoch.agent].lane_agents[lane];
        if (agent == 0 || !clock.is_over(agent, epoch.step)) return false;
    }
    return epoch.lanes != 0;
}

bool ClusterOrder::is_over_for(const Warp& warp, Mask lanes, Clock Knowledge::*clock, Epoch epoch) const {
    return std::ranges::all_of(warps_[agent_of(warp)].known.parties(), [&](const auto& party) {
        return (party.lanes & lanes) == 0 || is_over(party.knowledge.*clock, epoch);
    });
}

bool ClusterOrder::knows(const Warp& warp, Mask lanes, Epoch epoch) const {
    if (epoch.agent == agent_of(warp) && std::has_single_bit(lanes)) {
        epoch.lanes &= ~lanes;
        if (epoch.lanes == 0) return true;
    }
    return is_over_for(warp, lanes, &Knowledge::all, epoch);
}

bool ClusterOrder::is_known_in(const Warp& warp, Epoch epoch) const {
    return std::ranges::any_of(warps_[agent_of(warp)].known.parties(),
                               [&](const auto& party) { return is_over(party.knowledge.all, epoch); });
}

bool ClusterOrder::is_fenced(const Warp& warp, Mask lanes, Epoch epoch) const {
    return is_over_for(warp, lanes, &Knowledge::fenced, epoch);
}

bool ClusterOrder::has_heard_from(const Warp& warp, const machine::Block& block) const {
    for (const Warp& other : block.warps()) {
        for (int lane = 0; lane < machine::warp_size; ++lane) {
            if (is_known_in(warp, {agent_of(other), 0, lane_bit(lane)})) return true;
        }
    }
    return false;
}

void ClusterOrder::enter_past(const Warp& warp, Mask lanes, Clock& clock) {
    WarpState& own = warps_[agent_of(warp)];
    ++own.step;
    if ((warp.live() & ~lanes) == 0) return clock.advance(agent_of(warp), own.step);
    for (const int lane : machine::Lanes(lanes)) {
        if (own.lane_agents[lane] == 0) own.lane_agents[lane] = agents_++;
        clock.advance(own.lane_agents[lane], own.step);
    }
}

void ClusterOrder::publish(const Warp& warp, Mask lanes, Knowledge& to) {
    for (const auto& party : warps_[agent_of(warp)].known.parties()) {
        if ((party.lanes & lanes) != 0) to.include(party.knowledge);
    }
    enter_past(warp, lanes, to.all);
}

void ClusterOrder::learn(const Warp& warp, Mask lanes, const Knowledge& news) {
    warps_[agent_of(warp)].known.change(lanes, [&](Knowledge& own) { own.include(news); });
}

void ClusterOrder::synchronize(const Warp& warp, Mask lanes) {
    enter_past(warp, lanes, warps_[agent_of(warp)].known.pool(lanes).all);
}

void ClusterOrder::fence_proxy(const Warp& warp, Mask lanes) {
    warps_[agent_of(warp)].known.change(lanes, [&](Knowledge& own) {
        own.fenced.include(own.all);
        enter_past(warp, lanes, own.fenced);
    });
}

void ClusterOrder::arrive(const Warp& warp, std::uint32_t barrier) {
    publish(warp, all_lanes, block_barriers_[{warp.block.rank(), barrier}]);
}

void ClusterOrder::release(const machine::Block& block, std::uint32_t barrier, Mask warps) {
    Knowledge gathered = std::exchange(block_barriers_[{block.rank(), barrier}], {});
    const auto has_waited = [&](const Warp& warp) {
        return machine::has_lane(warps, static_cast<int>(warp.number()));
    };
    for (const Warp& warp : block.warps()) {
        if (has_waited(warp)) publish(warp, all_lanes, gathered);
    }
    for (const Warp& warp : block.warps()) {
        if (has_waited(warp)) warps_[agent_of(warp)].known.pool(all_lanes).include(gathered);
    }
}

void ClusterOrder::note(const machine::BarrierStep& step) {
    Sequence& phases = sequence(barriers_, step.barrier);
    if (step.kind == machine::BarrierStep::Kind::arrival || step.kind == machine::BarrierStep::Kind::delivery)
        publish(*step.warp, lane_bit(step.lane), phases.gathered);
    if (!step.ends_phase) return;
    phases.gathered.all.advance(phases.agent, ++phases.ended);
    phases.published = phases.gathered;
}

void ClusterOrder::note(const machine::Poll& poll) {
    if (!poll.is_over) return;
    if (poll.what == machine::Poll::For::phase)
        learn(*poll.warp, poll.lanes, sequence(barriers_, poll.barrier).published);
    if (poll.what == machine::Poll::For::cluster) learn(*poll.warp, poll.lanes, cluster_barrier_.published);
}

void ClusterOrder::commit(const Warp& warp, Mask lanes, Engine engine) {
    if (engine == Engine::copier) {
        for (const int lane : machine::Lanes(lanes)) ++groups_of(warp, lane, engine).ended;
        return;
    }
    Sequence& batches = groups_of(warp, 0, engine);
    batches.ended = std::max(batches.ended, warp.hopper.batches_committed);
    publish(warp, all_lanes, batches.gathered);
}

void ClusterOrder::await(const Warp& warp, Mask lanes, Engine engine, machine::GroupWait wait) {
    const auto end_all_but_last = [&](Mask waiting, const Sequence& groups, std::uint32_t committed) {
        warps_[agent_of(warp)].known.change(waiting, [&](Knowledge& own) {
            const std::uint32_t ended = committed - std::min(committed, wait.groups_left);
            own.all.advance(groups.agent, ended);
            if (!wait.is_only_for_reads) own.all.advance(groups.writing_agent, ended);
        });
    };
    if (engine == Engine::tensor_cores) {
        const Sequence& batches = groups_of(warp, 0, engine);
        synchronize(warp, all_lanes);
        learn(warp, all_lanes, batches.gathered);
        return end_all_but_last(all_lanes, batches, warp.hopper.batches_committed);
    }
    for (const int lane : machine::Lanes(lanes)) {
        const auto groups = groups_.find({engine, agent_of(warp) * machine::warp_size + lane});
        if (groups != groups_.end()) end_all_but_last(lane_bit(lane), groups->second, groups->second.ended);
    }
}

void ClusterOrder::use_flag(const Warp& warp, Mask lanes, bool writes, bool reads) {
    if (writes) publish(warp, lanes, flags_);
    if (reads) learn(warp, lanes, flags_);
}

}  // namespace warpbook::simulator::detectors
