// Control flow: which lanes run next, and how they branch, call and return.
#include "simulator/machine/execution/warp.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/machine/execution/block.hpp"
#include "simulator/machine/instructions/arithmetic/non_finite.hpp"
#include "simulator/machine/memory/addresses.hpp"

namespace warpbook::simulator::machine {
namespace {

constexpr std::uint32_t instructions_per_turn = 20'000;
// Lanes that loop for this many turns yield to the rest of their warp, which they may be waiting for.
constexpr std::uint32_t turns_before_yield = 64;
constexpr std::uint32_t polls_before_yield = 3;

}  // namespace

void Warp::start() {
    const std::uint64_t threads = volume(launch.configuration.block) - number_ * warp_size;
    live_ = threads >= warp_size ? all_lanes : lane_bit(static_cast<int>(threads)) - 1;
    Frame& kernel = launch.program.kernel_frame();
    paths_.assign(1, {live_, &kernel});
    long_turns_ = 0;
    registers.define_all();
    copies = {};
    open_frame(kernel, all_lanes);
    const auto& arguments = launch.configuration.arguments;
    for (std::size_t position = 0; position < arguments.size(); ++position) {
        const auto& bytes = arguments[position];
        for (std::uint32_t at = 0; at < bytes.size(); at += 4) {
            std::uint32_t word = 0;
            std::memcpy(&word, &bytes[at], std::min<std::size_t>(4, bytes.size() - at));
            registers.set(kernel.function->parameters[position].first + at / 4, broadcast(word), all_lanes);
        }
    }
}

Progress Warp::run() {
    if (!can_run()) return live_ == 0 ? Progress::finished : Progress::waiting;
    launch.resume(*this);
    executed_ = polls_ = repeated_polls_ = 0;
    looped_ = false;
    while (executed_ < instructions_per_turn) {
        if (const auto path = take_next_path()) {
            follow(*path);
        } else if (!complete_collectives()) {
            break;
        }
    }
    launch.add_instructions(executed_, *this);
    if (live_ == 0) return Progress::finished;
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

bool Warp::can_run() const {
    return std::ranges::any_of(paths_, [](const Path& path) { return path.state <= Path::State::deferred; });
}

Thread Warp::thread(int lane) const {
    return {block.number(), number_ * warp_size + lane};
}

void Warp::note_poll(std::uint64_t address) {
    ++polls_;
    repeated_polls_ = address == polled_address_ ? repeated_polls_ + 1 : 0;
    polled_address_ = address;
}

void Warp::halt(Halt reason, const Op& op, Mask lanes) {
    launch.announce(&Observer::halted, reason, site(op), thread(first_lane(lanes)));
    launch.abandon(reason == Halt::stack_overflow ? Outcome::illegal_address : Outcome::failure);
}

bool Warp::runs_before(Path one, Path other) {
    const bool shallower = one.frame->depth < other.frame->depth;
    const auto step_out = [](Path& path) {
        path.next = path.frame->called_at;
        path.frame = path.frame->caller;
    };
    while (one.frame != other.frame) step_out(one.frame->depth >= other.frame->depth ? one : other);
    return one.next == other.next ? shallower : one.op().rank < other.op().rank;
}

std::optional<Warp::Path> Warp::take_next_path() {
    Path* best = nullptr;
    for (Path& path : paths_) {
        if (path.state == Path::State::ready && (!best || runs_before(path, *best))) best = &path;
    }
    if (!best) return std::nullopt;
    Path next = *best;
    std::erase_if(paths_, [&next](const Path& path) {
        const bool merges =
            path.state <= Path::State::deferred && path.frame == next.frame && path.next == next.next;
        if (merges) next.lanes |= path.lanes;
        return merges;
    });
    return next;
}

void Warp::suspend(const Path& path) {
    if (path.lanes != 0) paths_.push_back(path);
}

void Warp::enter(Frame& frame) {
    frame_ = &frame;
    registers.enter(frame.base, frame.function->rows, frame.function->constants.data());
}

void Warp::open_frame(Frame& frame, Mask lanes) {
    enter(frame);
    if (!launch.options.track_undefined) return;
    for (const auto* ranges : {&frame.function->locals, &frame.function->unset_registers}) {
        for (const RowRange& rows : *ranges) registers.undefine(rows.first, rows.count, lanes);
    }
}

// Runs the lanes until they must wait, or other lanes of the warp might be due first.
void Warp::follow(Path path) {
    enter(*path.frame);
    for (;;) {
        const Op* const code = path.frame->function->code.data();
        const Op* op = code + path.next;
        const bool alone = paths_.empty();
        bool at_join = false;
        for (; op->flow == Flow::next && !at_join; at_join = (++op)->joins && !alone) {
            const Mask lanes = op->guarded ? guarded_lanes(*op, path.lanes) : path.lanes;
            if (lanes == 0) continue;
            if (registers.has_undefined() && op->propagation != Propagation::by_handler) {
                propagate_undefined(*op, lanes);
            } else {
                op->run(*this, *op, lanes);
            }
        }
        executed_ += op - (code + path.next);
        path.next = op - code;
        if (at_join) return suspend(path);
        ++executed_;
        if (!transfer(path, *op)) return;
        if (!paths_.empty() || executed_ >= instructions_per_turn) return suspend(path);
    }
}

Mask Warp::guarded_lanes(const Op& op, Mask lanes) {
    require_defined({op.guard, 1}, Use::branch, op, lanes);
    const Row& guard = registers[op.guard];
    const Mask set = lanes_where([&](int lane) { return guard[lane] != 0; });
    return lanes & (op.guard_negated ? ~set : set);
}

bool Warp::transfer(Path& path, const Op& op) {
    if (op.guarded) {
        const Mask taken = guarded_lanes(op, path.lanes);
        if (launch.options.details)
            launch.announce(&Observer::branched, site(op), taken, path.lanes & ~taken);
        if (taken == 0) {
            ++path.next;
            return true;
        }
        suspend({path.lanes & ~taken, path.frame, path.next + 1});
        path.lanes = taken;
    }
    switch (op.flow) {
        case Flow::branch:
        case Flow::branch_by_index: return branch(path, op);
        case Flow::call: return call(path, op);
        case Flow::ret:
            if (!path.frame->caller) break;
            leave(path);
            return true;
        case Flow::barrier: {
            const bool waits = op.barrier != BarrierKind::arrive;
            suspend(waits ? Path{path.lanes, path.frame, path.next, Path::State::at_barrier}
                          : Path{path.lanes, path.frame, path.next + 1});
            block.arrive(*this, op, path.lanes);
            return false;
        }
        case Flow::collective:
            suspend({path.lanes, path.frame, path.next, Path::State::at_collective});
            complete_collectives();
            return false;
        default: break;
    }
    live_ &= ~path.lanes;
    return false;
}

bool Warp::branch(Path& path, const Op& op) {
    const Function& function = *path.frame->function;
    if (op.flow == Flow::branch_by_index) {
        const Operand& selector = op.in[0];
        require_defined(selector, Use::branch, op, path.lanes);
        const auto& table = function.jump_tables[op.jump_table];
        for (const int lane : Lanes(path.lanes)) {
            const std::uint32_t index = registers[selector.row][lane];
            if (index >= table.size()) halt(Halt::trap, op, lane_bit(lane));
            suspend({lane_bit(lane), path.frame, table[index]});
        }
        return false;
    }
    path.next = op.jump_to;
    if (function.code[op.jump_to].rank > op.rank) return true;
    // A hang is blamed on the outermost loop that still repeats, since the loops inside it do end.
    const Loop loop{
        path.site(), path.lanes, {path.frame->depth, path.op().rank}, launch.is_nearly_out_of_time()};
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

bool Warp::call(Path& path, const Op& op) {
    Frame& caller = *path.frame;
    const Call& call = caller.function->calls[op.call];
    if (caller.depth + 1 >= addresses::deepest_call) halt(Halt::stack_overflow, op, path.lanes);
    Frame*& callee = caller.callees[op.call];
    const ptx::Function* source = call.callee.function;
    if (!call.callee.function) {
        const Operand& pointer = op.in[0];
        require_defined(pointer, Use::branch, op, path.lanes);
        const auto address_in = [&](int lane) { return registers.read(pointer.row, lane, 8).value; };
        const std::uint64_t address = address_in(first_lane(path.lanes));
        const Mask others = path.lanes & lanes_where([&](int lane) { return address_in(lane) != address; });
        suspend({others, path.frame, path.next});
        path.lanes &= ~others;
        const auto definition = launch.program.loader().function_at(address);
        if (!definition) halt(Halt::bad_function, op, path.lanes);
        callee = &launch.program.callee(caller, path.next, *definition);
        source = definition->function;
    } else if (!callee) {
        callee = &launch.program.callee(caller, path.next, call.callee);
    }
    if (launch.stack && !launch.stack->enter(*callee, *source)) halt(Halt::stack_overflow, op, path.lanes);
    open_frame(*callee, path.lanes);
    const auto& parameters = callee->function->parameters;
    for (std::size_t i = 0; i < std::min(parameters.size(), call.arguments.size()); ++i) {
        registers.copy(parameters[i].first, call.arguments[i].first.in_frame_at(caller.base),
                       std::min(parameters[i].count, call.arguments[i].count), path.lanes);
    }
    path = {path.lanes, callee};
    return true;
}

void Warp::leave(Path& path) {
    const Frame& callee = *path.frame;
    path = {path.lanes, callee.caller, callee.called_at};
    const Call& call = path.frame->function->calls[path.op().call];
    enter(*path.frame);
    const auto& results = callee.function->results;
    for (std::size_t i = 0; i < std::min(results.size(), call.results.size()); ++i) {
        registers.copy(call.results[i].first, results[i].first.in_frame_at(callee.base),
                       std::min(results[i].count, call.results[i].count), path.lanes);
    }
    if (callee.function->locations.empty()) trace_library_call(*this, path.op(), call, path.lanes);
    ++path.next;
}

}  // namespace warpbook::simulator::machine
