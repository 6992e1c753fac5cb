// Control flow: which lanes run next, and how they branch.
#include "simulator/machine/execution/warp.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>

#include "simulator/machine/execution/block.hpp"

namespace warpbook::simulator::machine {
namespace {

constexpr std::uint32_t instructions_per_turn = 20'000;
// Lanes that loop for this many turns yield to the rest of their warp, which they may be waiting for.
constexpr std::uint32_t turns_before_yield = 64;
constexpr std::uint32_t polls_before_yield = 3;

}  // namespace

Warp::Warp(Launch& launch, Block& block, std::uint32_t number)
    : launch(launch), block(block), number_(number) {
    const Extent& extent = launch.configuration.block;
    Extent index = coordinates(number * warp_size, extent);
    for (int lane = 0; lane < warp_size; ++lane) {
        for (int axis = 0; axis < 3; ++axis) thread_indices_[axis][lane] = index[axis];
        for (int axis = 0; ++index[axis] == extent[axis] && axis < 2; ++axis) index[axis] = 0;
    }
    Frame& kernel = launch.program.kernel_frame();
    enter(kernel);
    const auto& arguments = launch.configuration.arguments;
    for (std::size_t position = 0; position < arguments.size(); ++position) {
        const auto& bytes = arguments[position];
        for (std::uint32_t at = 0; at < bytes.size(); at += 4) {
            std::uint32_t word = 0;
            std::memcpy(&word, &bytes[at], std::min<std::size_t>(4, bytes.size() - at));
            registers.set(kernel.function->parameters[position].first + at / 4, broadcast(word), all_lanes);
        }
    }
    for (const Op& op : kernel.function->preamble) op.run(*this, op, all_lanes);
    for (const RowId guard : kernel.function->invariant_guards)
        invariant_guards_.push_back(lanes_not_zero(registers[guard]));
}

void Warp::start() {
    const std::uint64_t threads = volume(launch.configuration.block) - number_ * warp_size;
    live_ = threads >= warp_size ? all_lanes : lane_bit(static_cast<int>(threads)) - 1;
    Frame& kernel = launch.program.kernel_frame();
    paths_.clear();
    suspend({live_, &kernel});
    long_turns_ = 0;
    registers.define_all();
    copies.clear();
    if (launch.program.is_for_hopper()) hopper = {};
    open_frame(kernel, all_lanes);
}

Thread Warp::thread(int lane) const {
    return {block.number(), number_ * warp_size + lane};
}

void Warp::note_poll(std::uint64_t address) {
    ++polls_;
    repeated_polls_ = address == polled_address_ ? repeated_polls_ + 1 : 0;
    polled_address_ = address;
}

void Warp::note_poll(const Poll& poll) {
    launch.announce(&Observer::polled, poll);
    if (poll.is_over) return;
    ++vain_polls_;
    note_poll(poll.barrier.region ? poll.barrier.region->address + poll.barrier.offset : poll.site);
}

bool Warp::only_waits() const {
    return !can_run() || (vain_polls_ > 0 && vain_polls_ == polls_ && executed_ < instructions_per_turn);
}

void Warp::halt(Halt reason, const Op& op, Mask lanes) {
    launch.announce(&Observer::halted, reason, site(op), thread(first_lane(lanes)));
    launch.abandon(reason == Halt::stack_overflow ? Outcome::illegal_address : Outcome::failure);
}

bool Warp::runs_before(const Path& one, const Path& other) {
    using Place = std::pair<const Frame*, std::uint32_t>;
    Place first{one.frame, one.next};
    Place second{other.frame, other.next};
    while (first.first != second.first) {
        Place& deeper = first.first->depth >= second.first->depth ? first : second;
        deeper = {deeper.first->caller, deeper.first->called_at};
    }
    const auto& code = first.first->function->code;
    return first.second == second.second ? one.frame->depth < other.frame->depth
                                         : code[first.second].rank < code[second.second].rank;
}

[[gnu::always_inline]] inline bool Warp::take_next_path(Path& next) {
    const Path* best = nullptr;
    for (const Path& path : paths_) {
        if (path.state == Path::State::ready && (!best || runs_before(path, *best))) best = &path;
    }
    if (!best) return false;
    next.lanes = best->lanes;
    next.frame = best->frame;
    next.next = best->next;
    if (paths_.size() == 1) [[likely]] {
        paths_.clear();
        return true;
    }
    std::erase_if(paths_, [&next](const Path& path) {
        const bool merges =
            path.state <= Path::State::deferred && path.frame == next.frame && path.next == next.next;
        if (merges) next.lanes |= path.lanes;
        return merges;
    });
    return true;
}

void Warp::enter(Frame& frame) {
    if (frame_ == &frame) return;
    frame_ = &frame;
    registers.enter(frame.base, frame.function->rows, frame.function->constants.data());
}

void Warp::open_frame(Frame& frame, Mask lanes) {
    enter(frame);
    if (!launch.options.track_undefined) return;
    for (const RowRange& rows : frame.function->locals)
        registers.undefine_variable(rows.first, rows.count, lanes);
    for (const RowRange& rows : frame.function->unset_registers)
        registers.undefine(rows.first, rows.count, lanes);
}

[[gnu::always_inline]] inline Mask Warp::guarded_lanes(const Op& op, Mask lanes) {
    if (registers.has_spread_undefined()) require_defined({op.guard, 1}, Use::branch, op, lanes);
    const Mask set =
        op.invariant_guard >= 0 ? invariant_guards_[op.invariant_guard] : lanes_not_zero(registers[op.guard]);
    return lanes & (op.guard_negated ? ~set : set);
}

[[gnu::always_inline]] inline void Warp::step(const Op& op, Mask lanes) {
    if (op.guarded) [[unlikely]] {
        lanes = guarded_lanes(op, lanes);
        if (lanes == 0) return;
    }
    if (registers.has_spread_undefined() && op.propagation != Propagation::by_handler) [[unlikely]] {
        propagate_undefined(op, lanes);
    } else {
        op.run(*this, op, lanes);
    }
}

[[gnu::always_inline]] inline bool Warp::branch(Path& path, const Op& op) {
    path.next = op.jump_to;
    const std::uint32_t rank = path.op().rank;
    if (rank > op.rank) return true;
    // A hang is blamed on the outermost loop that still repeats, since the loops inside it do end.
    const Loop loop{path.site(), path.lanes, {path.frame->depth, rank}, launch.is_nearly_out_of_time()};
    if (!loop.near_the_end || !loop_.near_the_end || loop.nesting <= loop_.nesting) loop_ = loop;
    looped_ = true;
    const bool turn_ran_out = executed_ >= instructions_per_turn;
    const bool yields =
        repeated_polls_ >= polls_before_yield || (turn_ran_out && ++long_turns_ % turns_before_yield == 0);
    if (!yields) return true;
    repeated_polls_ = 0;
    suspend({path.lanes, path.frame, path.next, Path::State::deferred});
    return false;
}

[[gnu::always_inline]] inline bool Warp::transfer(Path& path, const Op& op) {
    if (op.guarded) {
        const Mask taken = guarded_lanes(op, path.lanes);
        if (launch.options.details) [[unlikely]]
            launch.announce(&Observer::branched, site(op), taken, path.lanes & ~taken);
        if (taken == 0) {
            ++path.next;
            return true;
        }
        suspend({path.lanes & ~taken, path.frame, path.next + 1});
        path.lanes = taken;
    }
    if (op.flow == Flow::branch) return branch(path, op);
    if (op.flow == Flow::barrier) {
        const std::uint8_t barrier = registers[op.in[0].row][first_lane(path.lanes)] % barrier_count;
        const bool waits = op.barrier != BarrierKind::arrive;
        suspend({path.lanes, path.frame, path.next + (waits ? 0 : 1),
                 waits ? Path::State::at_barrier : Path::State::ready, barrier});
        block.arrive(*this, op, path.lanes, barrier);
        return false;
    }
    switch (op.flow) {
        case Flow::branch_by_index: branch_by_index(path, op); return false;
        case Flow::call: call(path, op); return true;
        case Flow::collective: return meet(path, op);
        case Flow::ret:
            if (!path.frame->caller) break;
            leave(path);
            return true;
        default: break;
    }
    live_ &= ~path.lanes;
    return false;
}

// Runs the lanes until they must wait, or other lanes of the warp might be due first.
[[gnu::always_inline]] inline void Warp::follow(Path& path) {
    enter(*path.frame);
    for (;;) {
        const Op* const code = path.frame->function->code.data();
        const Op* const first = code + path.next;
        const Op* op = first;
        const Mask lanes = path.lanes;
        bool at_join = false;
        if (paths_.empty()) [[likely]] {
            for (; op->flow == Flow::next; ++op) step(*op, lanes);
        } else {
            for (; op->flow == Flow::next && !at_join; at_join = (++op)->joins) step(*op, lanes);
        }
        const auto steps = static_cast<std::uint32_t>(op - first);
        executed_ += steps;
        path.next += steps;
        if (at_join) return suspend(path);
        ++executed_;
        if (!transfer(path, *op)) return;
        if (!paths_.empty() || executed_ >= instructions_per_turn) return suspend(path);
    }
}

// The same, announcing each op.
void Warp::follow_aloud(Path& path) {
    enter(*path.frame);
    const auto& followed = launch.options.followed_blocks;
    const bool is_followed = std::ranges::count(followed, block.number()) > 0;
    for (;;) {
        const Op& op = path.op();
        const Executed executed{this, path.frame, &op, path.lanes};
        const bool is_straight = op.flow == Flow::next;
        if (is_followed) launch.announce(&Observer::reached, executed);
        executed_ += op.weight;
        if (is_straight) step(op, path.lanes);
        const bool goes_on = is_straight || transfer(path, op);
        if (is_followed || followed.empty()) launch.announce(&Observer::executed, executed);
        if (!goes_on) return;
        path.next += is_straight ? 1 : 0;
        const bool must_yield =
            is_straight ? !paths_.empty() && path.op().joins
                        : !paths_.empty() || (executed_ >= instructions_per_turn && op.weight > 0);
        if (must_yield) return suspend(path);
    }
}

Progress Warp::run() {
    if (!can_run()) return live_ == 0 ? Progress::finished : Progress::waiting;
    launch.resume(*this);
    executed_ = polls_ = vain_polls_ = repeated_polls_ = 0;
    looped_ = false;
    while (executed_ < instructions_per_turn) {
        if (Path path; take_next_path(path)) {
            if (launch.options.announces_ops) [[unlikely]] {
                follow_aloud(path);
            } else {
                follow(path);
            }
            if (paths_.empty() || (paths_.size() == 1 && paths_[0].state == Path::State::at_barrier)) {
                launch.add_instructions(executed_, *this);
                return paths_.empty() ? Progress::finished : Progress::waiting;
            }
        } else if (!complete_collectives()) {
            break;
        }
    }
    launch.add_instructions(executed_, *this);
    const bool turn_ran_out = executed_ >= instructions_per_turn;
    if (turn_ran_out) {
        complete_collectives();
    } else {
        for (Path& path : paths_) {
            if (path.state == Path::State::deferred) path.state = Path::State::ready;
        }
    }
    if (!can_run()) return Progress::waiting;
    return turn_ran_out && polls_ == 0 ? Progress::running : Progress::polling;
}

void Warp::branch_by_index(const Path& path, const Op& op) {
    const Operand& selector = op.in[0];
    require_defined(selector, Use::branch, op, path.lanes);
    const auto& table = path.frame->function->jump_tables[op.jump_table];
    for (const int lane : Lanes(path.lanes)) {
        const std::uint32_t index = registers[selector.row][lane];
        if (index >= table.size()) halt(Halt::trap, op, lane_bit(lane));
        suspend({lane_bit(lane), path.frame, table[index]});
    }
}

bool Warp::meet(Path& path, const Op& op) {
    const Row& members = registers[exchange::members];
    if (path.lanes == all_lanes &&
        std::reduce(members.begin(), members.end(), all_lanes, std::bit_and{}) == all_lanes) {
        op.run(*this, op, all_lanes);
        ++path.next;
        return true;
    }
    suspend({path.lanes, path.frame, path.next, Path::State::at_collective});
    complete_collectives();
    return false;
}

}  // namespace warpbook::simulator::machine
