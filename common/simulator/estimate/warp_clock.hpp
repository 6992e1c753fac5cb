// How long a warp would take if it had a multiprocessor to itself. An instruction waits for its operands, and
// loads start as early as the assembler could put them.
#pragma once

#include <deque>

#include "simulator/estimate/code_facts.hpp"
#include "simulator/estimate/workload.hpp"
#include "simulator/machine/events.hpp"

namespace warpbook::simulator::estimate {

class WarpClock {
public:
    // What an op takes beyond its instruction's latency.
    struct Step {
        double busy = 0;  // Until the warp can issue another.
        Cycles latency{};
        std::optional<Space> loads_from{};
        std::optional<Space> stores_to{};
    };
    struct Stall {
        Cycles cycles{};
        bool is_for_memory = false;  // Global memory.
    };

    explicit WarpClock(const machine::Warp& warp);

    Stall advance(const machine::Executed& executed, const OpFacts& facts, const Step& step);
    Cycles now() const { return now_; }
    // Returns how long that is.
    Cycles wait_until(Cycles time);

    // Call it before the op advances the clock.
    void copy_started(Cycles latency) { copies_.push_back(now_ + latency); }
    Cycles wait_for_copy();

    // Whether the assembler must expect it to differ between the lanes.
    bool varies(const machine::Frame& frame, const machine::Operand& operand) {
        return value_in(frame, operand).varies;
    }
    // Whether the warp's last division had this divisor too.
    bool repeats_divisor(const machine::Frame& frame, const machine::Operand& divisor);

private:
    struct Value {
        Cycles ready{};
        bool varies = false;
        bool comes_from_memory = false;

        void include(const Value& other);
    };

    Value value_in(const machine::Frame& frame, const machine::Operand& operand);
    Value inputs_of(const machine::Warp& warp, const machine::Frame& frame, const machine::Op& op);
    void set_outputs(const machine::Frame& frame, const machine::Op& op, const Value& value);

    std::vector<Value> rows_;
    Value exchange_{};
    Cycles now_{};
    Cycles stretch_start_{};
    std::array<Cycles, 4> last_store_{};  // By Space.
    std::deque<Cycles> copies_;
    std::optional<std::pair<std::uint32_t, double>> last_divisor_;  // Its row, and when that was set.
};

}  // namespace warpbook::simulator::estimate
