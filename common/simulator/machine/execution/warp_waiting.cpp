// Lanes that wait for others: at the block's barriers, and at the warp's own collectives.
#include <algorithm>

#include "simulator/machine/execution/block.hpp"

namespace warpbook::simulator::machine {

Mask Warp::lanes_at_barriers() const {
    Mask lanes = 0;
    for (const Path& path : paths_) lanes |= path.state == Path::State::at_barrier ? path.lanes : 0;
    return lanes;
}

bool Warp::waits_only_at(std::optional<Site>& site) const {
    for (const Path& path : paths_) {
        if (!site) site = path.site();
        if (path.state != Path::State::at_barrier || path.site() != site) return false;
    }
    return true;
}

bool Warp::list_waiting(std::vector<Waiting>& waiting) const {
    bool must_match = false;
    for (const Path& path : paths_) {
        waiting.push_back({path.site(), thread(first_lane(path.lanes)), path.lanes});
        must_match |= path.op().whole_block;
    }
    return must_match;
}

void Warp::release(std::uint32_t barrier, std::uint32_t arrived, std::uint32_t votes) {
    for (Path& path : paths_) {
        if (path.state != Path::State::at_barrier || path.barrier != barrier) continue;
        const BarrierKind kind = path.op().barrier;
        if (kind != BarrierKind::sync) {
            const bool holds = kind == BarrierKind::all ? votes == arrived : votes != 0;
            registers.set(exchange::result, broadcast(kind == BarrierKind::count ? votes : holds),
                          path.lanes);
            registers.define(exchange::result, 1, path.lanes);
        }
        path.state = Path::State::ready;
        ++path.next;
    }
}

bool Warp::complete_collectives() {
    const Row& members = registers[exchange::members];
    for (const Path& path : paths_) {
        if (path.state != Path::State::at_collective) continue;
        const Op& op = path.op();
        Mask waiting = 0;
        for (const Path& other : paths_) {
            if (other.state != Path::State::at_collective) continue;
            // Since Volta, lanes may meet at different instructions as long as those are of one kind.
            if (op.whole_warp ? other.site() == path.site() : op.run == other.op().run)
                waiting |= other.lanes;
        }
        Mask complete = 0;
        for (Mask rest = path.lanes; rest != 0;) {
            const Mask named = members[first_lane(rest)];
            const Mask group = waiting & lanes_where([&](int lane) { return members[lane] == named; });
            if (const Mask unnamed = group & path.lanes & ~named; unnamed != 0) {
                launch.announce_suspicion(&Observer::missing_from_own_mask, path.site(),
                                          thread(first_lane(unnamed)), named);
            }
            if ((named & live_ & ~group) == 0) complete |= group;
            rest &= ~group;
        }
        if (complete == 0) continue;
        if (op.whole_warp && complete != all_lanes) abandon_incomplete(path.site());

        enter(*path.frame);
        op.run(*this, op, complete);
        for (std::size_t i = paths_.size(); i-- > 0;) {
            const Path arrived = paths_[i];
            paths_[i].lanes &= ~complete;
            suspend({arrived.lanes & complete, arrived.frame, arrived.next + 1});
        }
        std::erase_if(paths_, [](const Path& emptied) { return emptied.lanes == 0; });
        return true;
    }
    return false;
}

void Warp::abandon_incomplete(Site site) {
    Mask here = 0;
    std::optional<Waiting> elsewhere;
    for (const Path& path : paths_) {
        if (path.site() == site) {
            here |= path.lanes;
        } else {
            elsewhere = {path.site(), thread(first_lane(path.lanes)), path.lanes};
        }
    }
    launch.announce(&Observer::warp_incomplete, Waiting{site, thread(first_lane(here)), here}, elsewhere);
    launch.abandon(Outcome::failure);
}

void Warp::require_no_stuck_collective() {
    for (const Path& path : paths_) {
        if (path.op().whole_warp) abandon_incomplete(path.site());
    }
    const auto stuck = std::ranges::find(paths_, Path::State::at_collective, &Path::state);
    if (stuck == paths_.end()) return;
    const Row& members = registers[exchange::members];
    const Mask named = members[first_lane(stuck->lanes)];
    const Mask here = stuck->lanes & lanes_where([&](int lane) { return members[lane] == named; });
    for (const Path& other : paths_) {
        const Mask absent = other.lanes & named & ~here;
        if (absent == 0) continue;
        launch.announce(&Observer::members_never_arrive,
                        Waiting{stuck->site(), thread(first_lane(here)), here}, named,
                        Waiting{other.site(), thread(first_lane(absent)), absent});
        break;
    }
    launch.abandon(Outcome::failure);
}

}  // namespace warpbook::simulator::machine
