#include "simulator/detectors/hopper/cluster_order.hpp"

#include <algorithm>

namespace warpbook::simulator::detectors {

using machine::Engine;
using machine::Warp;

void ClusterOrder::Clock::advance(std::uint32_t agent, std::uint32_t to) {
    if (agent >= steps.size()) steps.resize(agent + 1);
    steps[agent] = std::max(steps[agent], to);
}

void ClusterOrder::Clock::include(const Clock& other) {
    if (other.steps.size() > steps.size()) steps.resize(other.steps.size());
    for (std::size_t agent = 0; agent < other.steps.size(); ++agent)
        steps[agent] = std::max(steps[agent], other.steps[agent]);
}

ClusterOrder::ClusterOrder(const machine::Cluster& cluster)
    : warps_per_block_(cluster.blocks().front().warps().size()),
      agents_(warps_per_block_ * cluster.blocks().size()),
      warps_(agents_, {{std::vector<std::uint32_t>(agents_)}}) {}

Epoch ClusterOrder::now(const Warp& warp) const {
    const std::uint32_t agent = agent_of(warp);
    return {agent, warps_[agent].all.steps[agent]};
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

bool ClusterOrder::knows(const Warp& warp, Epoch epoch) const {
    return epoch.agent == agent_of(warp) || warps_[agent_of(warp)].all.is_over(epoch);
}

bool ClusterOrder::is_fenced(const Warp& warp, Epoch epoch) const {
    return warps_[agent_of(warp)].fenced.is_over(epoch);
}

bool ClusterOrder::has_heard_from(const Warp& warp, const machine::Block& block) const {
    return std::ranges::any_of(block.warps(), [&](const Warp& other) {
        return knows(warp, {agent_of(other), 0});
    });
}

void ClusterOrder::publish(const Warp& warp, Knowledge& to) {
    Knowledge& own = warps_[agent_of(warp)];
    ++own.all.steps[agent_of(warp)];
    to.include(own);
}

void ClusterOrder::fence_proxy(const Warp& warp) {
    Knowledge& own = warps_[agent_of(warp)];
    ++own.all.steps[agent_of(warp)];
    own.fenced = own.all;
}

void ClusterOrder::arrive(const Warp& warp, std::uint32_t barrier) {
    publish(warp, block_barriers_[{warp.block.rank(), barrier}]);
}

void ClusterOrder::release(const machine::Block& block, std::uint32_t barrier, machine::Mask warps) {
    Knowledge gathered = std::exchange(block_barriers_[{block.rank(), barrier}], {});
    const auto has_waited = [&](const Warp& warp) {
        return machine::has_lane(warps, static_cast<int>(warp.number()));
    };
    for (const Warp& warp : block.warps()) {
        if (has_waited(warp)) publish(warp, gathered);
    }
    for (const Warp& warp : block.warps()) {
        if (has_waited(warp)) warps_[agent_of(warp)].include(gathered);
    }
}

void ClusterOrder::note(const machine::BarrierStep& step) {
    Sequence& phases = sequence(barriers_, step.barrier);
    if (step.kind == machine::BarrierStep::Kind::arrival || step.kind == machine::BarrierStep::Kind::delivery)
        publish(*step.warp, phases.gathered);
    if (!step.ends_phase) return;
    phases.gathered.all.advance(phases.agent, ++phases.ended);
    phases.published = phases.gathered;
}

void ClusterOrder::note(const machine::Poll& poll) {
    if (!poll.is_over) return;
    Knowledge& own = warps_[agent_of(*poll.warp)];
    if (poll.what == machine::Poll::For::phase) own.include(sequence(barriers_, poll.barrier).published);
    if (poll.what == machine::Poll::For::cluster) own.include(cluster_barrier_.published);
}

void ClusterOrder::commit(const Warp& warp, machine::Mask lanes, Engine engine) {
    if (engine == Engine::copier) {
        for (const int lane : machine::Lanes(lanes)) ++groups_of(warp, lane, engine).ended;
        return;
    }
    Sequence& batches = groups_of(warp, 0, engine);
    batches.ended = std::max(batches.ended, warp.hopper.batches_committed);
    publish(warp, batches.gathered);
}

void ClusterOrder::await(const Warp& warp, machine::Mask lanes, Engine engine, std::uint32_t groups_left) {
    Knowledge& own = warps_[agent_of(warp)];
    const auto end_all_but_last = [&](const Sequence& groups, std::uint32_t committed) {
        own.all.advance(groups.agent, committed - std::min(committed, groups_left));
    };
    if (engine == Engine::tensor_cores) {
        const Sequence& batches = groups_of(warp, 0, engine);
        own.include(batches.gathered);
        return end_all_but_last(batches, warp.hopper.batches_committed);
    }
    for (const int lane : machine::Lanes(lanes)) {
        const auto groups = groups_.find({engine, agent_of(warp) * machine::warp_size + lane});
        if (groups != groups_.end()) end_all_but_last(groups->second, groups->second.ended);
    }
}

void ClusterOrder::use_flag(const Warp& warp, bool writes, bool reads) {
    if (writes) publish(warp, flags_);
    if (reads) warps_[agent_of(warp)].include(flags_);
}

}  // namespace warpbook::simulator::detectors
