// Thirty-two threads that run one instruction at a time, together wherever they can.
#pragma once

#include <utility>
#include <vector>

#include "simulator/machine/execution/async_copies.hpp"
#include "simulator/machine/execution/hopper_state.hpp"
#include "simulator/machine/execution/launch.hpp"

namespace warpbook::simulator::machine {

inline constexpr std::uint32_t barrier_count = 16;

// The state of a warp after its turn. A block's state is the greatest among its warps.
enum class Progress : std::uint8_t {
    finished,
    waiting,  // At barriers or collectives.
    polling,  // For memory that another thread has yet to write.
    running,
};

class Warp {
public:
    Warp(Launch& launch, Block& block, std::uint32_t number);

    void start();
    Progress run();
    bool can_run() const {
        for (const Path& path : paths_) {
            if (path.state <= Path::State::deferred) return true;
        }
        return false;
    }

    std::uint32_t number() const { return number_; }
    Mask live() const { return live_; }
    Thread thread(int lane) const;
    const Row& thread_indices(int axis) const { return thread_indices_[axis]; }
    // Of the lanes that run now.
    const Frame& frame() const { return *frame_; }
    Site site(const Op& op) const { return frame_->first_site + (&op - frame_->function->code.data()); }

    // Whether this turn took a backward branch, and which loop would be to blame for a hang.
    bool is_looping() const { return looped_; }
    Site loop_site() const { return loop_.site; }
    Mask loop_lanes() const { return loop_.lanes; }

    // Between turns: the frame and the lanes of each group that is at one op.
    void for_each_path(const auto& visit) const {
        for (const Path& path : paths_) visit(*path.frame, path.lanes);
    }

    Mask lanes_at_barriers() const;
    // Whether its last turn did nothing but ask in vain about waits that only its own cluster can end.
    bool only_waits() const;

    // For the block's barriers.
    // Whether all its threads wait at the barrier of one site. An empty `site` becomes theirs.
    bool waits_only_at(std::optional<Site>& site) const;
    // Returns whether any of them is at a barrier that all threads must reach by the same instruction.
    bool list_waiting(std::vector<Waiting>& waiting) const;
    void release(std::uint32_t barrier, std::uint32_t arrived, std::uint32_t votes);
    void require_no_stuck_collective();

    // For the instructions.
    void note_poll(std::uint64_t address);
    // Announces it too.
    void note_poll(const Poll& poll);
    void add_instructions(std::uint32_t instructions) { executed_ += instructions; }
    [[noreturn]] void halt(Halt reason, const Op& op, Mask lanes);
    // The mark for values that are undefined because of this op; `describe` is called the first time.
    template <class Describe>
    Mark origin_at(const Op& op, int lane, Describe describe, int variant = 0) {
        if (!launch.options.track_undefined) return defined;
        // No use of the value gets past a worker, so it need not be explained.
        if (launch.worker) return mark_of_origin(1);
        const auto known = launch.device.origins.known(launch.program, site(op), variant);
        return known ? *known : add_origin(describe(), op, lane, variant);
    }
    // One lane's register. If it is a variable that was never given a value, this op becomes its origin.
    Datum read_with_origin(const Operand& operand, const Op& op, int lane);
    // Announces the use if the operand is undefined in any of the lanes, and returns those lanes.
    Mask require_defined(const Operand& operand, Use use, const Op& op, Mask lanes) {
        const Mask suspects = registers.undefined(operand.row, operand.rows()) & lanes;
        return suspects == 0 ? 0 : report_undefined(operand, use, op, suspects);
    }
    void report_undefined(Mark mark, Use use, const Op& op, int lane);

    Launch& launch;
    Block& block;
    Registers registers;
    AsyncCopies copies;
    HopperState hopper;

private:
    // Lanes that are at the same op of the same frame.
    struct Path {
        enum class State : std::uint8_t { ready, deferred, at_barrier, at_collective };

        Mask lanes = 0;
        Frame* frame = nullptr;
        std::uint32_t next = 0;
        State state = State::ready;
        std::uint8_t barrier = 0;  // The one that it waits at.

        const Op& op() const { return frame->function->code[next]; }
        Site site() const { return frame->first_site + next; }
    };

    struct Loop {
        Site site = 0;
        Mask lanes = 0;
        // The depth of its call and the rank of its head: less for a loop that encloses another.
        std::pair<std::uint32_t, std::uint32_t> nesting{};
        bool near_the_end = false;  // Of the launch's budget.
    };

    static bool runs_before(const Path& one, const Path& other);
    // Returns false if none is ready. Both go field by field: a wide copy of fields that have just been
    // written stalls the processor, at every barrier.
    bool take_next_path(Path& next);
    [[gnu::always_inline]] void suspend(const Path& path) {
        if (path.lanes == 0) return;
        Path& kept = paths_.emplace_back();
        kept.lanes = path.lanes;
        kept.frame = path.frame;
        kept.next = path.next;
        kept.state = path.state;
        kept.barrier = path.barrier;
    }
    void enter(Frame& frame);
    void open_frame(Frame& frame, Mask lanes);

    // Those that return a bool say whether the lanes can go on at once, from the op that they leave in
    // `path`.
    void follow(Path& path);
    [[gnu::noinline]] void follow_aloud(Path& path);
    void step(const Op& op, Mask lanes);
    Mask guarded_lanes(const Op& op, Mask lanes);
    bool transfer(Path& path, const Op& op);
    bool branch(Path& path, const Op& op);
    void branch_by_index(const Path& path, const Op& op);
    bool meet(Path& path, const Op& op);
    Frame& find_callee(Path& path, const Op& op);
    void call(Path& path, const Op& op);
    void leave(Path& path);
    bool complete_collectives();
    [[noreturn]] void abandon_incomplete(Site site);

    void propagate_undefined(const Op& op, Mask lanes);
    Mask report_undefined(const Operand& operand, Use use, const Op& op, Mask suspects);
    Mark add_origin(Origin origin, const Op& op, int lane, int variant);

    std::array<Row, 3> thread_indices_{};
    std::uint32_t number_;
    Mask live_ = 0;
    std::vector<Path> paths_;  // All but the one that runs now.
    Frame* frame_ = nullptr;
    std::vector<Mask> invariant_guards_;
    std::uint32_t executed_ = 0;  // In this turn.
    std::uint32_t long_turns_ = 0;
    std::uint32_t polls_ = 0;
    std::uint32_t vain_polls_ = 0;
    std::uint32_t repeated_polls_ = 0;
    std::uint64_t polled_address_ = 0;
    bool looped_ = false;
    Loop loop_;
};

}  // namespace warpbook::simulator::machine
